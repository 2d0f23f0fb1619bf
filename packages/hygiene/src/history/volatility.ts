import { groupBy } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import type { LinkedTasks } from "../references/linked-tasks.ts";
import type { VolatilityLimits } from "../settings.ts";
import type { Survey } from "../survey.ts";

const LEVELS = ["high", "medium", "low", "stable"] as const;

export interface SpecVolatility {
  path: string;
  /** The commits that edited it in the window, or the scans that saw it change if those are more. */
  changes: number;
  openTasks: number;
  level: (typeof LEVELS)[number];
}

/** Most volatile first. */
export async function measureVolatility(
  survey: Survey,
  linked: LinkedTasks,
  window: number,
): Promise<SpecVolatility[]> {
  const { store, settings } = survey.workspace;
  const since = Math.max(0, Math.floor(survey.now - window));
  const { files, times } = await survey.history();
  const seen = groupBy(await store.events(since), (event) => event.path);
  return survey.specs
    .map(({ path }) => {
      const commits = files.get(path)?.edits.filter((commit) => (times[commit] ?? 0) >= since).length ?? 0;
      const changes = Math.max(commits, seen.get(path)?.length ?? 0);
      const openTasks = linked.get(path)?.filter((link) => link.open).length ?? 0;
      return { path, changes, openTasks, level: levelOf(changes, openTasks, settings.volatility) };
    })
    .sort(
      (a, b) =>
        LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) ||
        b.changes - a.changes ||
        b.openTasks - a.openTasks ||
        byPath(a, b),
    );
}

function levelOf(changes: number, openTasks: number, limits: VolatilityLimits): SpecVolatility["level"] {
  if (changes >= limits.highChanges) return "high";
  if (changes >= limits.highMixedChanges && openTasks >= limits.highOpenTasks) return "high";
  if (changes >= limits.mediumChanges && openTasks > 0) return "medium";
  return changes >= limits.lowChanges || openTasks > 0 ? "low" : "stable";
}
