import type { ProjectFiles } from "../conventions/convention.ts";
import { CONVENTIONS } from "../conventions/known.ts";
import type { Assessment, OwnAssessment, Verdict } from "./assessment.ts";
import type { Clue, Layout, Subject } from "./signal.ts";
import { boxes, type Tally, tallyBoxes } from "./signals/boxes.ts";
import { putAway } from "./signals/put-away.ts";
import { standing } from "./signals/standing.ts";
import { type StatusClue, status } from "./signals/status.ts";
import { tool } from "./signals/tool.ts";

const NO_FILES: ProjectFiles = { read: () => null, list: () => [] };

export interface OwnClues {
  putAway: Clue | null;
  standing: Clue | null;
  tool: Clue | null;
  status: StatusClue | null;
  boxes: Clue | null;
  tally: Tally;
}

export function readOwnClues(subject: Subject, layout: Layout): OwnClues {
  const tally = tallyBoxes(subject);
  return {
    putAway: putAway(subject, layout),
    standing: standing(subject, layout),
    tool: tool(subject, layout),
    status: status(subject),
    boxes: boxes(tally),
    tally,
  };
}

/** Judges a file or bundle by its own status, boxes and tool, without git. Planning, checking and archiving all ask this. */
export function assessOwnSigns(
  subject: Subject,
  { files = NO_FILES, conventions = CONVENTIONS }: Partial<Layout> = {},
): OwnAssessment {
  const clues = readOwnClues(subject, { files, conventions });
  const progress = progressOf(clues);
  const stands = clues.standing !== null || clues.status?.says === "reference";
  const verdict = clues.putAway ? "archived" : stands ? "reference" : progress;
  const finished = progress === "done";
  return {
    verdict,
    evidence: explain(verdict, [clues.putAway, clues.standing, clues.tool, clues.status, clues.boxes]).evidence,
    finished,
    closed: finished || verdict === "archived",
    underWay: !finished && [clues.tool, clues.status, clues.boxes].some((clue) => clue?.says === "live"),
    nearlyDone: !finished && clues.tally.nearlyDone,
  };
}

export function progressOf({ tool, status, boxes, tally }: OwnClues): "done" | "live" | "unknown" {
  const { open, ticked, inList } = tally;
  const saysDone = (tool ?? status)?.says === "done";
  if (inList && open > 0) return saysDone || tally.nearlyDone ? "unknown" : "live";
  if (tool) return saysDone ? "done" : "live";
  if (status?.says === "live") return open === 0 && ticked > 0 ? "unknown" : "live";
  if (status?.kind === "dropped") return "done";
  // Whoever closes a plan in its front matter and has ticked nothing does not use its boxes.
  if (saysDone) return open === 0 || tally.nearlyDone || (ticked === 0 && status?.declared) ? "done" : "unknown";
  if (open === 0 && ticked > 0) return "done";
  return boxes?.says === "live" ? "live" : "unknown";
}

/** The clues that speak for the verdict come first, the weightiest of them at the top. */
export function explain(verdict: Verdict, clues: (Clue | null)[]): Assessment {
  const rank = ({ says, weight }: Clue): number => (says === verdict ? 10 + weight : says === "nothing" ? 0 : weight);
  const found = clues.filter((clue) => clue !== null);
  // Most are in order already, and even a short sort is slow to start.
  if (found.some((clue, at) => at > 0 && rank(clue) > rank(found[at - 1] as Clue)))
    found.sort((a, b) => rank(b) - rank(a));
  const evidence = found.map(({ signal, detail }) => ({ signal, detail }));
  return { verdict, evidence };
}
