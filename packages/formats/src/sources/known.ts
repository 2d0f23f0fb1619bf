import { backlog } from "./backlog.ts";
import { bmad } from "./bmad.ts";
import { bmadStories } from "./bmad-stories.ts";
import { boxList } from "./box-list.ts";
import { githubIssues } from "./github-issues.ts";
import { gsd } from "./gsd.ts";
import { headedPlan } from "./headed-plan.ts";
import { plainSpec } from "./plain-spec.ts";
import { ralph } from "./ralph.ts";
import { taskMaster } from "./task-master.ts";
import type { ReadFile, TaskSource } from "./task-source.ts";

// The first that matches reads the file.
const SOURCES: TaskSource[] = [
  gsd,
  backlog,
  bmadStories,
  bmad,
  headedPlan,
  boxList,
  plainSpec,
  ralph,
  taskMaster,
  githubIssues,
];

export function sourceOf(path: string, read: ReadFile): TaskSource | undefined {
  return SOURCES.find((source) => source.matches(path, read));
}
