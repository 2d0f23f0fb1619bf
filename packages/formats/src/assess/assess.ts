import { folderOf } from "@squad/paths";
import { type Age, ageOf } from "./age.ts";
import type { Assessment, Verdict } from "./assessment.ts";
import { followPlan, type GitSignals } from "./follow-plan.ts";
import { type Kind, kindOf } from "./kind.ts";
import { explain, type OwnClues, progressOf, readOwnClues } from "./own-signs.ts";
import { type Clue, FAIR, STRONG, type Subject, WEAK } from "./signal.ts";
import { announcement } from "./signals/announcement.ts";
import { documentName } from "./signals/document-name.ts";
import { edits } from "./signals/edits.ts";
import { idle } from "./signals/idle.ts";
import { linked } from "./signals/linked.ts";
import { loaded } from "./signals/place.ts";
import { namesOpenWork, reportName, reportTitle } from "./signals/report-name.ts";
import { sections } from "./signals/sections.ts";
import { tasks } from "./signals/tasks.ts";
import { wording } from "./signals/wording.ts";
import type { Surroundings } from "./surroundings.ts";
import { readAccount } from "./wording.ts";

/** The signals that are made once for a whole project. */
export interface SharedSignals extends GitSignals {
  place(folder: string): Clue | null;
  shelved(folder: string): Clue | null;
  stage(folder: string): Clue | null;
  index(subject: Subject): Clue | null;
  companion(subject: Subject): Clue | null;
}

const REPORT_FROM = 4;
const OUTDATED_AFTER_DAYS = 30;
const OPEN_BOXES_OF_A_PLAN = 10;
const LEFT_AFTER_DAYS = 90;
const LEFT_ACTIVE_AFTER_DAYS = 180;

/** One verdict. No weak sign decides by itself, and signs that disagree give `unknown`. */
export function assess(subject: Subject, surroundings: Surroundings, shared: SharedSignals): Assessment {
  const own = readOwnClues(subject, surroundings);
  if (own.putAway) return explain("archived", [own.putAway]);
  const folder = folderOf(subject.path);
  const use = own.standing ?? shared.place(folder) ?? loaded(subject);
  if (use || own.status?.says === "reference") return explain("reference", [use, own.status]);
  const shelf = shared.shelved(folder);
  if (shelf) return explain("archived", [shelf]);
  const kind = kindOf(subject, surroundings);
  // A tool's own record of a file shows that it is work, whatever its name.
  const name = own.tool ? null : documentName(subject, kind);
  if (name) return explain("reference", [name, own.status]);

  const age = ageOf(subject, surroundings);
  const task = tasks(subject, surroundings);
  const ownClues = [own.tool, own.status, own.boxes];
  if (task?.says === "live") return explain("live", [task, ...ownClues]);
  const asReport = subject.isBundle || own.tool ? [] : reportClues(subject, surroundings, age, kind);
  const isReport = isWriteUp(asReport, own, kind, age);
  if (kind === "other" && !own.tool) {
    return explain(isReport ? "report" : verdictOfOther(own, asReport), [...asReport, ...ownClues]);
  }
  // Git has nothing to add where a file's own signs close it.
  const isFollowed = kind === "plan" && age !== null && !own.tool && progressOf(own) !== "done";
  const inGit = isFollowed ? followPlan(subject, age, own.tally, shared) : { clues: [], isDelivered: false };
  const asWork = [
    ...inGit.clues,
    task,
    shared.index(subject),
    shared.companion(subject),
    shared.stage(folder),
    idle(age),
  ];
  // Some tools write `status: active` into every plan, and nothing takes it out again.
  const isBoilerplate = inGit.isDelivered && /^active$/i.test(own.status?.written ?? "");
  const verdict = verdictOfWork(isBoilerplate ? { ...own, status: null } : own, asWork, age);
  if (isReport && verdict !== "done" && verdict !== "live") return explain("report", [...asReport, ...ownClues]);
  return explain(verdict, [...ownClues, ...asWork]);
}

function reportClues(subject: Subject, surroundings: Surroundings, age: Age | null, kind: Kind): (Clue | null)[] {
  const name = reportName(subject, surroundings);
  // A plan to fix something has a root cause and a list of files too.
  const weight = name?.weight ?? 0;
  const isPlan = kind === "plan" ? weight < STRONG : weight < FAIR && setsOutWork(subject);
  if (isPlan || namesOpenWork(subject.path)) return [];
  const names = [name, reportTitle(subject, name), announcement(subject, name)];
  const account =
    names.some(Boolean) && readAccount(surroundings.files.read(subject.path) ?? "", subject.specs[0]?.outline ?? {});
  const text = account ? [wording(account), sections(account)] : [];
  return [...names, ...text, edits(age), linked(subject, surroundings, name)];
}

/** Wherever it lies, it has a plan's headings and most of its work before it. */
function setsOutWork({ specs }: Subject): boolean {
  const { steps, announces, open = 0, ticked = 0 } = specs[0]?.outline ?? {};
  return steps === true && !announces && open >= OPEN_BOXES_OF_A_PLAN && open > ticked;
}

function isWriteUp(clues: (Clue | null)[], { status, tally }: OwnClues, kind: Kind, age: Age | null): boolean {
  const weight = weightFor("report", clues) - 2 * weightFor("reference", clues);
  const name = clues[0]?.weight ?? 0;
  // A write-up that nobody came back to gives the status of the day that it was written.
  const isOutdated = name >= STRONG && kind === "other" && age?.edits === 0 && age.idleDays >= OUTDATED_AFTER_DAYS;
  if (status?.says === "live" && !isOutdated) return false;
  // Boxes that someone has begun to tick are a list in use.
  if (tally.open > tally.ticked && tally.ticked > 0 && weight <= REPORT_FROM + 1) return false;
  if (name < STRONG && clues.some((clue) => clue?.signal === "sections")) return false;
  // Without a name that tells, it must read like one as well.
  if (name === 0 && !clues.some((clue) => clue?.signal === "wording")) return false;
  if (kind === "plan") return tally.open === 0 && weight >= REPORT_FROM + Number(name === STRONG);
  return weight >= (name >= STRONG ? REPORT_FROM : REPORT_FROM + 1);
}

/** A page may list finished features, or say "Status: Implemented" of the thing that it documents. */
function verdictOfOther(own: OwnClues, clues: (Clue | null)[]): Verdict {
  const { status, boxes } = own;
  if (weightFor("reference", clues) > 0) return "reference";
  if (status?.says === "done" && boxes?.says === "done") return "done";
  return progressOf(own) === "live" ? "live" : "unknown";
}

function verdictOfWork(own: OwnClues, clues: (Clue | null)[], age: Age | null): Verdict {
  const { tool, status, boxes, tally } = own;
  const progress = progressOf(own);
  const isListedAsLive = clues.some((clue) => clue?.says === "live" && clue.weight >= FAIR);
  if (tool) return tool.says === "done" && (progress === "done" || tally.nearlyDone) ? "done" : progress;
  if (progress === "done" || status?.kind === "dropped") return isListedAsLive ? "unknown" : "done";
  const isClaimed = status?.says === "done" && tally.ticked === 0;
  const shipped = weightFor("done", clues) - weightFor("live", clues) + (isClaimed ? WEAK : 0);
  const isShipped = shipped >= STRONG && clues.some((clue) => clue?.says === "done" && clue.weight >= FAIR);
  const idleDays = age?.idleDays ?? 0;
  if (status?.says === "live") {
    if (isShipped || progress === "unknown") return "unknown";
    return status.kind === "active" && !isListedAsLive && idleDays >= LEFT_ACTIVE_AFTER_DAYS ? "abandoned" : "live";
  }
  if (isListedAsLive) return "live";
  if (tally.nearlyDone) return "done";
  const isBegun = tally.ticked > 0;
  const isRefuted = weightFor("abandoned", clues) > 0;
  // People skip the last checks, but a step that they left open is open, whatever its status and git say.
  const isLeftUnchecked =
    tally.work === 0 && (status?.says === "done" || (shipped > STRONG && idleDays >= OUTDATED_AFTER_DAYS));
  if (isShipped && !isRefuted) return !isBegun || isLeftUnchecked ? "done" : "unknown";
  if (status?.says === "done") return "unknown";
  const isUnfinished = isBegun || isRefuted || boxes?.says === "live";
  if (isUnfinished && idleDays >= LEFT_AFTER_DAYS && !isShipped) return "abandoned";
  return progress === "live" || (isRefuted && idleDays < LEFT_AFTER_DAYS / 3) ? "live" : "unknown";
}

function weightFor(verdict: Clue["says"], clues: (Clue | null)[]): number {
  return clues.reduce((sum, clue) => sum + (clue?.says === verdict ? clue.weight : 0), 0);
}
