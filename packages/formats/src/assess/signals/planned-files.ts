import type { Age } from "../age.ts";
import { type Clue, count, FAIR, STRONG, WEAK } from "../signal.ts";
import type { Outcome } from "../written-files.ts";
import type { Tally } from "./boxes.ts";

// No plan is followed to the letter. While it is fresh, what is left may still come.
const SHARE_WHILE_FRESH = 0.75;
const SHARE_LATER = 0.6;
const SHARE_OF_EDITS = 0.85;
const MANY_FILES = 5;
const FRESH_DAYS = 30;
const TASKS_FOR_EACH_FILE = 5;
const STEPS_FOR_ONE_FILE = 10;

export interface FilesClue extends Clue {
  /** The commit that added the plan carried it out too, so the plan was never open in this history. */
  arrivedDone: boolean;
}

/** Were the files that it planned written? */
export function plannedFiles(outcome: Outcome, { idleDays }: Age, { open, ticked, inList }: Tally): FilesClue | null {
  const { written, missing, changedWithIt, changedAfter, untouched, later } = outcome;
  const met = written.concat(changedWithIt, changedAfter);
  const unmet = missing.length + untouched.length;
  const all = met.length + unmet;
  if (all === 0) return null;
  const signal = "planned-files";
  const share = (some: string[]): string =>
    some.length === all
      ? `The ${all === 1 ? "file" : `${all} files`} that it plans`
      : `${some.length} of the ${count(all, "file")} that it plans`;
  const were = (some: string[]): string => (some.length > 1 ? "were" : "was");
  const example = (some: string[]): string => `${some.length > 1 ? ", such as" : ":"} ${some[0]}.`;
  // A file that was there before may have changed for any reason.
  const sure = written.length + changedWithIt.length;
  const lacksNewFiles = sure < 2 * missing.length;
  const isMostlyEdits = lacksNewFiles && met.length >= all * SHARE_OF_EDITS;
  if (
    met.length < all * (idleDays < FRESH_DAYS ? SHARE_WHILE_FRESH : SHARE_LATER) ||
    (lacksNewFiles && !isMostlyEdits)
  ) {
    const detail =
      missing.length > 0
        ? `${share(missing)} ${were(missing)} never written${example(missing)}`
        : `${share(untouched)} did not change after it${example(untouched)}`;
    return { signal, says: missing.length > sure ? "abandoned" : "nothing", weight: FAIR, detail, arrivedDone: false };
  }
  const isWhole = (unmet === 0 && later >= 2) || (written.length >= MANY_FILES && unmet <= all / 10);
  const isLikely =
    sure >= 2 ||
    (sure === 1 && ((unmet === 0 && (later === 1 || idleDays >= FRESH_DAYS)) || met.length >= 3)) ||
    (unmet === 0 && met.length >= 3);
  // A few files cannot vouch for many open boxes, least of all in a list that its tool would have ticked.
  const isUntouchedList = inList && ticked === 0;
  const isTooFew = isUntouchedList
    ? written.length * TASKS_FOR_EACH_FILE < open
    : met.length === 1 && open > STEPS_FOR_ONE_FILE;
  return {
    signal,
    says: "done",
    weight: isTooFew || isMostlyEdits ? WEAK : isWhole ? STRONG : isLikely ? FAIR : WEAK,
    detail: `${share(met)} ${were(met)} committed with it or after it${example(met)}`,
    arrivedDone: sure - later >= Math.max(3, SHARE_LATER * all) && idleDays >= FRESH_DAYS,
  };
}
