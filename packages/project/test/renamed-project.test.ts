import { cpSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { spec, tempProject } from "#testing";
import { openProject, type Project } from "../src/index.ts";

async function inProject<T>(root: string, use: (project: Project) => Promise<T>): Promise<T> {
  const project = await openProject(root);
  return use(project).finally(() => project.close());
}

const operations = (root: string) => inProject(root, async (project) => (await (await project.trash()).list()).length);

/** A project in apps/web, whose only copy of a spec is in the trash. */
async function cleanedProject() {
  const repository = tempProject({ "apps/web/.squad/squad.config.json": '{ "name": "web" }' });
  repository.commit();
  repository.write("apps/web/specs/a.md", spec(1), 100);
  await inProject(repository.path("apps/web"), async (project) => {
    const specs = await project.specs();
    await specs.apply(await specs.planCleanup({ olderThan: "7d" }));
  });
  return repository;
}

test.each([
  ["with its state", false, false],
  ["without its state, uncommitted", true, false],
  ["without its state, committed", true, true],
])("a project that is renamed %s keeps its trash", async (_, losesState, commits) => {
  const repository = await cleanedProject();
  renameSync(repository.path("apps/web"), repository.path("apps/site"));
  if (losesState) repository.remove("apps/site/.squad/.state");
  if (commits) repository.commit();
  expect((await inProject(repository.path("apps/site"), (project) => project.undo())).restored).toEqual(["specs/a.md"]);
  expect(repository.read("apps/site/specs/a.md")).toBe(spec(1));
});

test("a newer Squad's note of a rename is refused, and left alone", async () => {
  const repository = await cleanedProject();
  const note = ".git/squad/projects/apps%2Fweb/renamed.json";
  repository.write(note, '{"version":2}');
  await expect(operations(repository.path("apps/web"))).rejects.toThrow("Upgrade Squad");
  expect(repository.read(note)).toBe('{"version":2}');
});

test("neither a copy of a project nor a newcomer under its old name gets its trash", async () => {
  const repository = await cleanedProject();
  cpSync(repository.path("apps/web"), repository.path("apps/copy"), { recursive: true });
  expect(await operations(repository.path("apps/copy"))).toBe(0);
  for (const [from, to] of [
    ["web", "site"],
    ["site", "shop"],
  ]) {
    renameSync(repository.path(`apps/${from}`), repository.path(`apps/${to}`));
    expect(await operations(repository.path(`apps/${to}`))).toBe(1);
  }
  for (const name of ["web", "site"]) {
    repository.write(`apps/${name}/.squad/squad.config.json`, "{}");
    expect(await operations(repository.path(`apps/${name}`))).toBe(0);
  }
  expect(await operations(repository.path("apps/shop"))).toBe(1);
});

test("a .squad that holds only state is the root for its own folder alone", async () => {
  const home = tempProject({ ".squad/.state/specs.db": "", "work/specs/a.md": "" }, { git: false });
  const rootOf = (folder: string) => inProject(home.path(folder), async ({ root }) => root);
  expect([await rootOf("work"), await rootOf("")]).toEqual([home.path("work"), home.root]);
  home.write(".squad/decisions/active.md", "");
  expect(await rootOf("work")).toBe(home.root);
});
