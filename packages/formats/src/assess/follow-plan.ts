import type { Age } from "./age.ts";
import { type Clue, FAIR, STRONG, type Subject } from "./signal.ts";
import type { Tally } from "./signals/boxes.ts";
import type { FilesClue } from "./signals/planned-files.ts";

/** The signals that look for a plan's work in git. */
export interface GitSignals {
  plannedFiles(subject: Subject, age: Age, tally: Tally): FilesClue | null;
  plannedCommits(subject: Subject, age: Age): Clue | null;
  commits(subject: Subject, age: Age): Clue | null;
  topic(subject: Subject, age: Age): Clue | null;
}

interface Followed {
  clues: (Clue | null)[];
  /** Its work was committed whole, and long ago. */
  isDelivered: boolean;
}

const STILL_TO_COME_DAYS = 7;
const SETTLED_DAYS = 30;

/** What git shows of a plan. The more exact a sign is, the more it counts, and it silences the vaguer ones. */
export function followPlan(subject: Subject, age: Age, tally: Tally, signals: GitSignals): Followed {
  const files = signals.plannedFiles(subject, age, tally);
  const steps = signals.plannedCommits(subject, age);
  const areWritten = files?.says === "done";
  const isSettled = age.idleDays >= SETTLED_DAYS;
  if (steps?.says === "done" && steps.weight === STRONG)
    return { clues: [steps, areWritten ? files : null], isDelivered: isSettled };

  // A commit's word cannot outweigh planned files that are still to come, or a task list with open boxes.
  const isOpen =
    tally.inList && tally.open > 0
      ? !areWritten || files.weight < FAIR
      : !areWritten && files !== null && age.idleDays < STILL_TO_COME_DAYS;
  const commit = isOpen || steps?.says === "done" ? null : signals.commits(subject, age);
  const isThin = tally.open === 0 && (!files || (areWritten && files.weight < FAIR));
  const isVouchedFor = isSettled && areWritten && files.weight >= FAIR && commit?.weight === FAIR;
  return {
    clues: [files, steps, commit, isThin ? signals.topic(subject, age) : null],
    isDelivered: isVouchedFor || (files?.arrivedDone === true && tally.ticked === 0),
  };
}
