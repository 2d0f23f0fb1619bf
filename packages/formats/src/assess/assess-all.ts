import { memoize } from "../collections.ts";
import { assess, type SharedSignals } from "./assess.ts";
import type { Assessment, Verdict } from "./assessment.ts";
import { isDated } from "./kind.ts";
import type { Subject } from "./signal.ts";
import { deliveringCommits } from "./signals/commits.ts";
import { companion, isDesign, topicOf } from "./signals/companion.ts";
import { indexEntries } from "./signals/index-entry.ts";
import { place } from "./signals/place.ts";
import { plannedCommits } from "./signals/planned-commits.ts";
import { plannedFiles } from "./signals/planned-files.ts";
import { shelved } from "./signals/shelved.ts";
import { stage } from "./signals/stage.ts";
import { topicFiles } from "./signals/topic.ts";
import type { Surroundings } from "./surroundings.ts";
import { followFiles } from "./written-files.ts";

/** Makes the judge of a project's files and bundles. It needs them all, since a design goes the way of its plan. */
export function assessAll(subjects: Subject[], surroundings: Surroundings): (subject: Subject) => Assessment {
  const { commits, files } = surroundings;
  const follow = commits && followFiles(commits, surroundings);
  const dated = subjects.filter(({ path }) => isDated(path) && !isDesign(path));
  const plans = new Map(dated.map((each) => [topicOf(each.path), each]));
  plans.delete(null);
  const shared: SharedSignals = {
    place: memoize((folder: string) => place(folder, surroundings)),
    shelved: memoize(shelved),
    stage: memoize(stage),
    index: indexEntries(files),
    plannedFiles: (subject, age, tally) => follow && plannedFiles(follow(subject, age.created), age, tally),
    topic: commits ? topicFiles(commits, surroundings) : () => null,
    plannedCommits: commits ? plannedCommits(commits) : () => null,
    commits: commits ? deliveringCommits(commits, surroundings) : () => null,
    companion({ path }): ReturnType<SharedSignals["companion"]> {
      const plan = plans.size > 0 && isDesign(path) ? plans.get(topicOf(path)) : undefined;
      const verdict = plan && planVerdict(plan);
      return plan && (verdict === "done" || verdict === "live") ? companion(plan.path, verdict === "done") : null;
    },
  };
  const planVerdict = (plan: Subject): Verdict => assess(plan, surroundings, shared).verdict;
  return (subject) => assess(subject, surroundings, shared);
}
