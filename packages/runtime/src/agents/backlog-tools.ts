import * as v from "valibot";
import { type TeamTool, tool, words } from "./team-tools.ts";

/** The project's tasks, drafts, plans and runs. Each call gives what the model is told, or throws the reason. */
export interface Backlog {
  list(filter: { ready?: boolean | undefined; status?: string | undefined }): Promise<string>;
  add(task: BacklogTask): Promise<string>;
  draft(ideaOrPath: string, signal: AbortSignal): Promise<string>;
  plan(targets: string[]): Promise<string>;
  /** It must have the user's consent before it starts. */
  run(targets: string[], options: { resume?: boolean | undefined; signal: AbortSignal }): Promise<string>;
}

interface BacklogTask {
  title: string;
  description?: string | undefined;
  type?: string | undefined;
  parent?: string | undefined;
  priority?: number | undefined;
  files?: string[] | undefined;
  after?: string[] | undefined;
}

const targets = v.pipe(v.array(words("An epic's id, a spec, a folder of specs or a task list", 1000)), v.minLength(1));

/** `duringTurn` gives the work the turn's signal, and keeps the request open until the work has ended. */
export function backlogTools(
  backlog: Backlog,
  duringTurn: (work: (signal: AbortSignal) => Promise<string>) => Promise<string>,
): TeamTool[] {
  return [
    tool(
      "list_tasks",
      "Lists the project's stored tasks. By default, all that are not closed.",
      v.object({
        ready: v.optional(v.pipe(v.boolean(), v.description("Only those that wait for nothing"))),
        status: v.optional(v.picklist(["open", "in_progress", "blocked", "deferred", "closed"])),
      }),
      (filter) => backlog.list(filter),
    ),
    tool(
      "add_task",
      "Stores a task, and gives its id. To run several together, add an epic first and make it their parent.",
      v.object({
        title: words("What is to be done, in one line", 500),
        description: v.optional(words("All that its agent needs to know")),
        type: v.optional(v.picklist(["task", "bug", "feature", "chore", "epic"])),
        parent: v.optional(words("Its epic's id")),
        priority: v.optional(v.pipe(v.number(), v.description("From 0, the most urgent, to 4"))),
        files: v.optional(v.array(words("A file that it will change"))),
        after: v.optional(v.array(words("The id of a task that it waits for"))),
      }),
      (task) => backlog.add(task),
    ),
    tool(
      "draft_tasks",
      "Has an agent write a spec and its task list from an idea, or the tasks of a spec. Gives their path and plan.",
      v.object({ idea: words("The whole idea, or the path of a spec") }),
      ({ idea }) => duringTurn((signal) => backlog.draft(idea, signal)),
    ),
    tool(
      "plan_tasks",
      "Shows which tasks would run side by side. It changes nothing.",
      v.object({ targets }),
      (given) => backlog.plan(given.targets),
    ),
    tool(
      "run_tasks",
      "Shows the user the plan and asks them. If they agree, agents do the tasks in parallel, on a new branch. Returns when the run ends.",
      v.object({ targets, resume: v.optional(v.pipe(v.boolean(), v.description("Go on with their latest run"))) }),
      (given) => duringTurn((signal) => backlog.run(given.targets, { resume: given.resume, signal })),
    ),
  ];
}
