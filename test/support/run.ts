import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { openProject, type ProjectRunOptions } from "@squad/project";
import { onTestFinished } from "vitest";
import { tempProject } from "./project.ts";

/** For each task, its files and, after `<`, what it waits for: `"a b < first"`. */
type TaskSketch = Record<string, string>;

/** A committed project with an epic of these tasks. Scripts see the task's id as `$T`, and a folder outside as `$OUT`. */
export async function projectToRun(tasks: TaskSketch, files: Record<string, string> = {}, folder = "") {
  const repo = tempProject({ "README.md": "start\n", ...files });
  repo.commit();
  const warnings: string[] = [];
  const project = await openProject(repo.path(folder), { onWarning: (message) => warnings.push(message) });
  onTestFinished(() => project.close());
  const team = await project.team();
  await team.tasks.add({ id: "epic", title: "Epic", type: "epic" });
  for (const [id, sketch] of Object.entries(tasks)) {
    const [own, after] = [0, 1].map((part) => sketch.split("<")[part]?.match(/\S+/g) ?? []);
    await team.tasks.add({ id, title: `Do $(touch injected) ${id}`, parent: "epic", files: own, after });
  }
  const script = (body: string) => `T=$SQUAD_TASK_ID; OUT='${dirname(repo.root)}'; echo "$T" >> "$OUT/starts"\n${body}`;
  async function run(body: string, options: ProjectRunOptions = {}, targets = ["epic"]) {
    const result = await project.run(targets, { exec: script(body), agents: ["x", "y", "z"], ...options });
    const byId = Object.fromEntries(result.tasks.map((task) => [task.id, task]));
    const statuses = Object.fromEntries(result.tasks.map(({ id, status }) => [id, status]));
    return { ...result, branch: result.branch as string, byId, statuses };
  }
  return {
    repo,
    project,
    team,
    warnings,
    script,
    run,
    show: (branch: string | null | undefined, path: string) => repo.git("show", `${branch}:${path}`),
    filesOn: (branch: string) => repo.git("ls-tree", "-r", "--name-only", branch).split("\n").filter(Boolean),
    starts: () => (repo.has("../starts") ? repo.read("../starts").split("\n").filter(Boolean) : []),
    worktrees: () => repo.git("worktree", "list").trim().split("\n").length,
    /** All of the user's that a run must leave alone. */
    usersOwn: () => ({
      files: repo.snapshot(),
      index: readFileSync(repo.path(".git/index")),
      head: repo.read(".git/HEAD"),
      refs: repo.git("for-each-ref").replace(/^.*refs\/heads\/squad\/.*\n/gm, ""),
    }),
  };
}
