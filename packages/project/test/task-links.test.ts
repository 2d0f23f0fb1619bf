import { openProject } from "@squad/project";
import { expect, test } from "vitest";
import { spec, tempProject } from "#testing";

const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const linksOf = async (files: Record<string, string>) => (await openProject(tempProject(files).root)).taskLinks();

test("a project with no tracker has no links", async () => {
  expect(await linksOf({})).toEqual([]);
});

test("gives every bead that is not deleted", async () => {
  const beads = lines(
    { id: "a", title: "A", spec_id: "specs/a.md" },
    { id: "b", title: "B", status: "closed", notes: "See specs/b.md", comments: [{ text: "and specs/c.md" }] },
    { id: "c", title: "C", status: "tombstone", spec_id: "specs/c.md" },
  );
  expect(await linksOf({ ".beads/issues.jsonl": beads })).toEqual([
    { task: "a", open: true, spec: "specs/a.md", text: "A" },
    { task: "b", open: false, text: "B\nSee specs/b.md\nand specs/c.md" },
  ]);
});

test.each([{ ".beads/config.yaml": "" }, { ".beads/issues.jsonl": "{" }])("says how to export: %o", async (files) => {
  const failure = { code: "tasks-unreadable", message: expect.stringContaining("bd export") };
  await expect(linksOf(files as Record<string, string>)).rejects.toMatchObject(failure);
});

test("gives Squad's own tasks too, and counts a bead that Squad closed as closed", async () => {
  const { root } = tempProject({ ".beads/issues.jsonl": lines({ id: "a", title: "A", spec_id: "specs/a.md" }) });
  const project = await openProject(root);
  const { tasks } = await project.team();
  await tasks.add({ id: "b", title: "B", spec: "./specs/b.md", description: "See specs/c.md" });
  await tasks.close("a");
  expect(await project.taskLinks()).toEqual([
    { task: "a", open: false, spec: "specs/a.md", text: "A" },
    { task: "b", open: true, spec: "specs/b.md", text: "B\nSee specs/c.md" },
  ]);
  await project.close();
});

test("creates no store, and reports a damaged one", async () => {
  const files = tempProject();
  const project = await openProject(files.root);
  await project.taskLinks();
  expect(files.has(".git/squad")).toBe(false);
  files.write(".git/squad/team.db", "not a database ".repeat(99));
  await expect(project.taskLinks()).rejects.toMatchObject({ code: "tasks-unreadable" });
  expect(files.read(".git/squad/team.db")).toBe("not a database ".repeat(99));
});

test.each([
  ["missing", {}],
  ["older than the database", { ".beads/issues.jsonl": lines({ id: "a", title: "A" }) }],
])("an export that is %s is said once; a cleanup is shown and not carried out", async (_, beads) => {
  const files = tempProject({ "specs/a.md": spec(1), ...beads }, { daysOld: 400 });
  files.write(".beads/embeddeddolt/shop/.dolt/noms/manifest", "new");
  const warnings: string[] = [];
  const project = await openProject(files.root, { onWarning: (message) => warnings.push(message) });
  await (await project.team()).tasks.list();
  const specs = await project.specs();
  const plan = await specs.planCleanup({ olderThan: "30d" });
  expect(plan.remove).toHaveLength(1);
  await expect(specs.apply(plan)).rejects.toMatchObject({ code: "tasks-unreadable" });
  expect(warnings).toEqual([expect.stringContaining("bd export -o .beads/issues.jsonl")]);

  files.write(".beads/issues.jsonl", lines({ id: "a", title: "A" }));
  await specs.apply(await specs.planCleanup({ olderThan: "30d" }));
  expect(files.has("specs/a.md")).toBe(false);
  await project.close();
});
