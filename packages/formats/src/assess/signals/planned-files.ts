import { type Clue, count, FAIR, STRONG, WEAK } from "../signal.ts";
import type { Outcome } from "../written-files.ts";

const MOST = 0.75;

/** Were the files that it planned written? */
export function plannedFiles({
  written,
  missing,
  changedWithIt,
  changedAfter,
  untouched,
  later,
}: Outcome): Clue | null {
  const signal = "planned-files";
  const met = [...written, ...changedWithIt, ...changedAfter];
  const unmet = missing.length + untouched.length;
  if (met.length + unmet === 0) return null;
  if (met.length < MOST * (met.length + unmet) || written.length + changedWithIt.length < 2 * missing.length) {
    const detail =
      missing.length > 0
        ? `${missing.length} of the ${count(met.length + unmet, "file")} that it plans ${missing.length > 1 ? "were" : "was"} never written, such as ${missing[0]}.`
        : `${untouched.length} of the ${count(met.length + unmet, "file")} that it plans did not change after it, such as ${untouched[0]}.`;
    return { signal, says: missing.length > written.length ? "abandoned" : "nothing", weight: FAIR, detail };
  }
  const share = unmet > 0 ? `${met.length} of the ${met.length + unmet} files` : `The ${count(met.length, "file")}`;
  const detail = `${share} that it plans ${met.length > 1 ? "were" : "was"} committed with it or after it, such as ${met[0]}.`;
  const sure = written.length + changedWithIt.length;
  const isWhole = unmet === 0 && later >= 2;
  const isLikely = sure >= 2 || (unmet === 0 && (later === 1 || changedAfter.length >= 3));
  return { signal, says: "done", weight: isWhole ? STRONG : isLikely ? FAIR : WEAK, detail };
}
