import { expect, test } from "vitest";
import type { TestProject } from "#testing";
import { tempWorkspace } from "./temp-workspace.ts";

const keptBranches = (project: TestProject) =>
  project.git("branch", "--format=%(refname:short)", "--list", "squad/r--*--*").split("\n").filter(Boolean);

test.each<[string, string[][]]>([
  [
    "resets away",
    [
      ["commit", "-qm", "x"],
      ["reset", "-q", "--hard", "HEAD^"],
    ],
  ],
  [
    "leaves on another branch",
    [
      ["switch", "-qc", "idea"],
      ["commit", "-qm", "x"],
      ["switch", "-q", "-"],
      ["branch", "-D", "idea"],
    ],
  ],
  [
    "leaves on no branch",
    [
      ["switch", "-q", "--detach"],
      ["commit", "-qm", "x"],
      ["switch", "-q", "-"],
    ],
  ],
  ["stashes", [["stash", "-q"]]],
])("what a worker %s gets a branch, once", async (_, commands) => {
  const { project, task, attempt } = await tempWorkspace({}, {}, (project) =>
    project.git("config", "core.logAllRefUpdates", "false"),
  );
  const { changed, notes, wrote } = await attempt(task("a"), (folder) => {
    folder.write("idea", "precious");
    for (const command of [["add", "idea"], ...commands]) folder.git(...command);
  });
  const [kept = ""] = keptBranches(project);
  expect([changed, wrote, notes]).toEqual([[], true, [expect.stringContaining(kept)]]);
  expect(project.git("show", `${kept}:idea`)).toBe("precious");
  expect([(await attempt(task("a"), {})).notes, (await attempt(task("b"), {})).notes]).toEqual([[], []]);
  expect(keptBranches(project)).toEqual([kept]);
});

test("an earlier attempt's work is kept if the worker resets it away", async () => {
  const { project, base, task, attempt } = await tempWorkspace();
  await attempt(task("a"), { first: "first" });
  await attempt(task("a"), (folder) => folder.git("reset", "-q", "--hard", base));
  expect(project.git("show", `${keptBranches(project)[0]}:first`)).toBe("first");
});

test("amending, squashing and a stash that is popped set nothing aside", async () => {
  const { project, base, task, attempt } = await tempWorkspace();
  const { notes } = await attempt(task("a"), (folder) => {
    folder.write("a", "1");
    folder.commit();
    folder.write("a", "2");
    folder.git("stash", "-q");
    folder.git("stash", "pop", "-q");
    folder.git("commit", "-qa", "--amend", "-m", "again");
    folder.git("reset", "--soft", base);
  });
  expect([notes, keptBranches(project)]).toEqual([[], []]);
});

test("a worker that takes the user's stash is found out", async () => {
  const { project, task, attempt } = await tempWorkspace();
  project.write("README.md", "mine");
  project.git("stash", "-q");
  const { notes } = await attempt(task("a"), (folder) => folder.git("stash", "pop", "-q"));
  project.git(...(/git (stash store \w+)$/.exec(`${notes[0]}`)?.[1] ?? "").split(" "));
  expect(project.git("show", "stash:README.md")).toBe("mine");
});

test("a new file that a merge would write over an ignored one of the user's is named", async () => {
  const { task, attempt } = await tempWorkspace({ ".gitignore": ".env\n", ".env": "mine" });
  const { notes } = await attempt(task("a"), { ".gitignore": "", ".env": "example", other: "x" });
  expect(notes).toEqual([expect.stringContaining("adds .env, which your checkout has")]);
});

test("a worker that commits on a branch of the user's is found out, and one that only looks at it is not", async () => {
  const { project, task, attempt } = await tempWorkspace();
  project.git("branch", "release");
  const { notes } = await attempt(task("a"), (folder) => {
    folder.git("switch", "-q", "release");
    folder.write("a", "a");
    folder.commit();
  });
  expect(notes).toEqual([expect.stringContaining("git reflog release")]);
  expect((await attempt(task("b"), (folder) => folder.git("switch", "-q", "release"))).notes).toEqual([]);
});

test("nothing lands on a run's branch that someone has moved, and the error says how to put it back", async () => {
  const { project, base, task, attempt, queue } = await tempWorkspace();
  const { commit } = await attempt(task("a"), { a: "a" });
  project.git("update-ref", "refs/heads/squad/r", commit);
  await expect(queue.land(base, commit)).rejects.toThrow(`git update-ref refs/heads/squad/r ${base}`);
});
