import { dirname, join } from "node:path";
import { findRepository, type Repository } from "@squad/git";
import { TestProject, tempProject } from "#testing";
import { openWorkspace, type TaskPlace, type WorkspaceOptions } from "../src/workspace/index.ts";

type Files = Record<string, string | Uint8Array>;

/** A workspace on a real repository, with its queue open. */
export async function tempWorkspace(
  files: Files = {},
  options: Partial<WorkspaceOptions> = {},
  before: (project: TestProject) => void = () => {},
) {
  const project = tempProject({ "README.md": "read me\n", ...files });
  before(project);
  project.commit();
  return reopen(project, options);
}

export async function reopen(
  project: TestProject,
  options: Partial<WorkspaceOptions> = {},
  { recovering = false } = {},
) {
  const repository = (await findRepository(project.root)) as Repository;
  const base = project.git("rev-parse", "HEAD").trim();
  const runFolder = join(repository.commonDir, "squad/runs/r");
  const warnings: string[] = [];
  const workspace = await openWorkspace({
    repository,
    run: "r",
    runFolder,
    worktreesFolder: join(dirname(project.root), "trees"),
    onWarning: (message) => warnings.push(message),
    ...options,
  });
  if (recovering) await workspace.recover();
  const queue = await workspace.openQueue({ branch: "squad/r", base, verifies: true });
  const task = (id: string, declared: string[] = []): TaskPlace => ({
    id,
    branch: `squad/r--${id}`,
    stem: join(runFolder, id),
    files: declared,
  });
  const tip = () => project.git("rev-parse", "squad/r").trim();

  /** One attempt, in which `work` stands for the worker. */
  async function attempt(
    place: TaskPlace,
    work: Files | ((folder: TestProject) => unknown),
    { agent = "ada", onto = [tip()] } = {},
  ) {
    const worktree = workspace.agent(agent);
    const began = await worktree.begin(place, onto);
    const folder = new TestProject(worktree.folder);
    await (typeof work === "function" ? work(folder) : folder.writeAll(work));
    return { ...(await worktree.save({ message: `Do ${place.id}` })), began, folder };
  }

  async function land(id: string, commit: string) {
    const from = tip();
    const { merged, conflicts } = await queue.stack(from, [{ task: id, commit, message: `Merge ${id}` }]);
    if (merged[0]) await queue.land(from, merged[0].commit);
    return conflicts;
  }

  const filesOf = (commit: string) => project.git("ls-tree", "-r", "--name-only", commit).trim().split("\n");
  const kept = new TestProject(runFolder);
  return { project, repository, workspace, queue, base, warnings, task, tip, attempt, land, filesOf, kept };
}
