import type { Layout, ProjectFiles } from "../conventions/convention.ts";
import { CONVENTIONS } from "../conventions/known.ts";
import type { Assessment, OwnAssessment, Verdict, VerdictEvidence } from "./assessment.ts";
import type { Clue, Subject } from "./signal.ts";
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
  const { tool, status, boxes, tally } = clues;
  const progress = progressOf(clues);
  const stands = clues.standing !== null || status?.says === "reference";
  const verdict = clues.putAway ? "archived" : stands ? "reference" : progress;
  const finished = progress === "done";
  return {
    verdict,
    standing: clues.standing !== null,
    finished,
    closed: finished || verdict === "archived",
    underWay: !finished && (tool?.says === "live" || status?.says === "live" || boxes?.says === "live"),
    nearlyDone: !finished && tally.nearlyDone,
    open: tally.open,
    ticked: tally.ticked,
  };
}

/** The reasons for a verdict of `assessOwnSigns`, the strongest first. */
export function explainOwnSigns(subject: Subject, layout: Layout, verdict: Verdict): VerdictEvidence[] {
  const { putAway, standing, tool, status, boxes } = readOwnClues(subject, layout);
  return explain(verdict, [putAway, standing, tool, status, boxes]).evidence;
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
  const ranked: Clue[] = [];
  // There are only a few, and even a short sort is slow to start.
  for (const clue of clues) {
    if (!clue) continue;
    let at = ranked.length;
    for (; at > 0 && rankOf(ranked[at - 1] as Clue, verdict) < rankOf(clue, verdict); at--)
      ranked[at] = ranked[at - 1] as Clue;
    ranked[at] = clue;
  }
  return { verdict, evidence: ranked.map(({ signal, detail }) => ({ signal, detail })) };
}

function rankOf({ says, weight }: Clue, verdict: Verdict): number {
  return says === verdict ? 10 + weight : says === "nothing" ? 0 : weight;
}
