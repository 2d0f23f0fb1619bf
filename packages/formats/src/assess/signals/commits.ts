import { memoize } from "../../collections.ts";
import { type Age, DAY } from "../age.ts";
import { wordsOf } from "../kind.ts";
import { type Clue, FAIR, type Subject, WEAK } from "../signal.ts";
import type { Commits, Surroundings } from "../surroundings.ts";
import { topicWords } from "../topic-words.ts";

const NO_PRODUCT = /^[^/]+\.md$|(^|\/)[._]?(docs?|specs|plans|planning|tracks|todos|beads|thoughts|bmad-output)\//i;
// Such a commit sets the work out, begins it or takes it back.
const NO_DELIVERY =
  /^\W*(docs?|test|revert)\b|\b(plan(s|ning)?|specs?|design doc\w*|brainstorm\w*|proposal|prd|wip|draft|partial\w*|scaffold\w*|stubs?|skeleton|start(ed)?|begin|initial|prepare|groundwork|(phase|part|step|task) ?(0|1|one))\b/i;
const WITHIN = 14 * DAY;
const MOST_COMMITS = 80;
const FEWEST_WORDS = 2;
const MOVED_ON_AFTER = { commits: 5, time: 7 * DAY };

/** Makes the signal of whether a commit that changed the product, with the plan or soon after, says that it did this work. */
export function deliveringCommits(
  { times, subjects, files }: Commits,
  { isInSpecFolder }: Surroundings,
): (subject: Subject, age: Age) => Clue | null {
  const changingProduct = memoize(() => {
    const commits = new Set<number | null>();
    for (const [path, { created, edits }] of files) {
      if (NO_PRODUCT.test(path) || isInSpecFolder(path)) continue;
      commits.add(created);
      for (const edit of edits) commits.add(edit);
    }
    return commits;
  });
  const delivered = memoize((commit: number) => {
    const subject = subjects[commit] ?? "";
    return new Set(NO_DELIVERY.test(subject) || !changingProduct(null).has(commit) ? [] : stems(subject));
  });
  const between = (earlier: number, later: number): number => (times[later] ?? 0) - (times[earlier] ?? 0);

  return ({ path }, { created }) => {
    // The first commit brings in everything at once.
    const first = Math.min(created, times.length - 2);
    if (first < 0) return null;
    const words = stems(wordsOf(path));
    if (words.length === 0) return null;
    const needed = Math.max(FEWEST_WORDS, Math.ceil(words.length / 2));
    const shared = (commit: number): number => words.filter((word) => delivered(commit).has(word)).length;
    const found: number[] = [];
    for (let commit = first; commit >= Math.max(0, first - MOST_COMMITS); commit--) {
      if (between(created, commit) > WITHIN) break;
      // To have come in the same commit counts for one word.
      const amount = delivered(commit).size > 0 ? shared(commit) : 0;
      if (amount + Number(commit === created && 3 * amount >= words.length) >= needed) found.push(commit);
    }
    const last = found.at(-1);
    if (last === undefined) return null;
    const best = found.reduce((a, b) => (shared(b) > shared(a) ? b : a));
    // While the newest commits are about it, the work may be going on.
    const isOver = last >= MOVED_ON_AFTER.commits || between(last, 0) >= MOVED_ON_AFTER.time;
    const detail =
      best === created
        ? `It came with its code, in the commit "${subjects[best]}".`
        : `The commit "${subjects[best]}" followed it.`;
    return { signal: "commits", says: "done", weight: isOver ? FAIR : WEAK, detail };
  };
}

/** "Caching" in a plan's name is "cache" in a commit. */
function stems(text: string): string[] {
  return topicWords(text).map((word) => word.replace(/(?<=\w{4})(ation|ing|ed|er|e)$/, "").slice(0, 6));
}
