import { openProject } from "@squad/project";
import { fingerprint } from "@squad/undo";
import { expect, test } from "vitest";
import { tempProject } from "#testing";

async function remove(root: string, ...paths: string[]) {
  const items = paths.map((path) => ({
    changes: [{ kind: "remove" as const, path, expect: fingerprint(root, path) as string }],
  }));
  return (await (await (await openProject(root)).trash()).apply({ label: "tidy", items })).operation;
}

test("undo names newer work and exits 1, then finishes, from any subfolder", async () => {
  const project = tempProject({ "specs/a.md": "a", "specs/b.md": "b" });
  project.commit();
  const operation = await remove(project.root, "specs/a.md", "specs/b.md");
  project.git("clean", "-fdxq");
  project.write("specs/a.md", "newer");
  expect(project.run(["undo"], { status: 1 }).stdout).toMatch(
    /specs\/a\.md holds newer work.\n.*\.git\/squad\/trash\//,
  );
  project.remove("specs/a.md");
  expect(project.json(["undo"], { cwd: "specs" })).toEqual({
    operation,
    label: "tidy",
    restored: ["specs/a.md"],
    removed: [],
    conflicts: [],
  });
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.json(["undo"]).operation).toBeNull();
  expect(project.json(["undo", "ffffffff"], { status: 2 }).error.code).toBe("no-such-operation");
});

test("what was removed before git init can be undone after it", async () => {
  const project = tempProject({ "a.md": "a" }, { git: false });
  await remove(project.root, "a.md");
  project.git("init", "-q");
  expect(project.json(["undo"]).restored).toEqual(["a.md"]);
});

test("the trash is emptied only on --apply", async () => {
  const project = tempProject({ "a.md": "a" });
  const operation = await remove(project.root, "a.md");
  const { planId: id } = project.json(["trash", "empty"]);
  expect(project.json(["trash", "empty", "--older-than", "0d", "--apply"], { status: 2 }).error.code).toBe(
    "bad-duration",
  );
  expect(project.json(["trash", "empty", "--older-than", "1d", "--apply"]).emptied).toEqual([]);
  expect(project.json(["trash", "list"]).operations).toMatchObject([{ operation, state: "applied", paths: ["a.md"] }]);
  expect(project.json(["trash", "empty", "--apply", "--expect", id])).toMatchObject({
    applied: true,
    emptied: [operation],
  });
  expect(project.run(["trash", "list"]).stdout).toContain("The trash is empty");
});

test("the next command names an operation, or an undo, that was killed half-way", () => {
  const project = tempProject({ "specs/a.md": "- [x] done\n", "README.md": "[a](specs/a.md)\n" });
  const before = project.snapshot();
  /** Runs a command that kills itself just before one call to the file system. */
  const killedAt = (call: string, path: RegExp, args: string[]) => {
    const killer = `const fs = require("fs"), real = fs.${call};
      fs.${call} = (path, ...rest) => (${path}.test(path) && process.kill(process.pid, "SIGKILL"), real(path, ...rest));`;
    project.write("../kill.cjs", killer);
    return project.run(args, { status: null, env: { NODE_OPTIONS: "--require ../kill.cjs" } }).status;
  };
  expect(killedAt("writeFileSync", /\.squad-.*\.tmp$/, ["spec", "archive", "--finished", "--apply"])).toBeNull();
  const [{ operation }] = project.json(["trash", "list"]).operations;
  for (const command of ["spec duplicates", "task list", "tidy"]) {
    expect(project.run(command.split(" ")).stderr).toMatch(
      new RegExp(`^warning: .* is unfinished.*squad undo ${operation}`, "s"),
    );
  }
  expect(killedAt("linkSync", /a\.md$/, ["undo"])).toBeNull();
  expect(project.run(["spec", "list"]).stderr).toContain(`The undo of ${operation}`);
  expect(project.run(["undo"]).stderr).toBe("");
  expect(project.snapshot()).toEqual(before);
  expect(project.run(["spec", "list"]).stderr).toBe("");
});
