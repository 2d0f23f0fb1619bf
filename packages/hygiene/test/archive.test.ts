import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { paths, specsOf, task } from "./support.ts";

const undated = (text: string) => text.replace(/\d{4}-\d\d-\d\d/, "DATE");
const body = (text: string) => text.replace(/^---\narchived: .*\n---\n\n/, "");

async function archive(project, options) {
  const specs = await specsOf(project);
  return { specs, done: await specs.apply(await specs.planArchive(options)) };
}

test("a bundle moves whole, with links mended both ways and never in code, and undo reverses it", async () => {
  const own = (up: string) =>
    `[a](${up}README.md#top) ![b](<${up}my pic.png>) [c](tasks.md) [d](/README.md) \`[e](../x.md)\` [f](url)\n\n[g]: ${up}my%20pic.png\n`;
  const others = (to: string) =>
    `[a](${to}/spec.md#goals) [b](./${to}/) <img src="${to}/flow.svg">\n\n\`\`\`\n[c](specs/log%20in/spec.md)\n\`\`\`\n`;
  const project = tempProject({
    "specs/log in/spec.md": own("../../"),
    "specs/log in/tasks.md": "- [x] done\n",
    "specs/log in/flow.svg": "<svg/>",
    "README.md": others("specs/log%20in"),
    "src/a.ts": "// specs/log in/spec.md",
  });
  project.commit();
  const before = project.snapshot();
  const { specs, done } = await archive(project, { paths: ["specs/log in/tasks.md"] });
  expect(done).toMatchObject({
    move: [{ path: "specs/log in", to: "specs/archive/log in" }],
    mend: [{ path: "README.md" }],
    failed: [],
  });
  expect(paths(done.mentions)).toEqual(["README.md", "src/a.ts"]);
  expect(body(project.read("specs/archive/log in/spec.md"))).toBe(own("../../../"));
  expect(project.read("README.md")).toBe(others("specs/archive/log%20in"));
  const { specs: rows } = await specs.list({ links: [task("t", { spec: "specs/log in" })] });
  expect(rows).toMatchObject(Array(2).fill({ lifecycle: "completed", linkedTasks: ["t"] }));
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
  expect(await specs.scan()).toMatchObject({ added: 0, unchanged: 2, missing: 0 });
});

test("specs that move together still reach each other, and depends-on follows", async () => {
  const project = tempProject({
    "specs/active/a.md": "---\ndepends-on: open.md\n---\n- [x] [b](b.md) [c](../deep/c.md)\n",
    "specs/active/b.md": "- [x] b\n",
    "specs/deep/c.md": "- [x] c\n",
    "specs/active/open.md": '---\ndepends-on:\n  - "b.md"\n  - specs/deep/c.md\n---\n- [ ] b.md\n',
  });
  await archive(project, { finished: true });
  expect(undated(project.read("specs/archive/a.md"))).toBe(
    "---\ndepends-on: ../active/open.md\narchived: DATE\n---\n- [x] [b](b.md) [c](deep/c.md)\n",
  );
  expect(project.read("specs/active/open.md")).toBe(
    '---\ndepends-on:\n  - "../archive/b.md"\n  - specs/archive/deep/c.md\n---\n- [ ] b.md\n',
  );
});

test("depends-on follows in TOML front matter too", async () => {
  const needs = (folder) => `+++\ndepends-on = [\n  "${folder}a.md",\n  'b.md',\n]\n+++\n`;
  const project = tempProject({ "specs/a.md": "", "specs/b.md": "", "specs/c.md": needs("") }, { git: false });
  await archive(project, { paths: ["specs/a.md"] });
  expect(project.read("specs/c.md")).toBe(needs("archive/"));
});

test.each([
  ["\ufeff# A\r\n", "\ufeff---\r\narchived: DATE\r\n---\r\n\r\n# A\r\n"],
  ["---\r\ntitle: A\r\n---\r\n", "---\r\ntitle: A\r\narchived: DATE\r\n---\r\n"],
  ["---\narchived: false\n---\n", "---\narchived: DATE\n---\n"],
  [
    '+++\r\ntitle = "A"\r\n[extra]\r\narchived = 0\r\n+++\r\n',
    '+++\r\narchived = DATE\r\ntitle = "A"\r\n[extra]\r\narchived = 0\r\n+++\r\n',
  ],
  ["+++\narchived = false\n+++\n", "+++\narchived = DATE\n+++\n"],
  ["[top](#top)", "---\narchived: DATE\n---\n\n[top](#top)"],
])("%j is stamped", async (text, stamped) => {
  const project = tempProject({ "specs/a.md": text }, { git: false });
  await archive(project, { paths: ["specs/a.md"] });
  expect(undated(project.read("specs/archive/a.md"))).toBe(stamped);
  expect((await archive(project, { paths: ["specs/archive/a.md"] })).done.operation).toBeNull();
});

test("what is finished and cannot be moved is skipped with a reason, and refused when it is named", async () => {
  const done = "- [x] done\n";
  const project = tempProject({
    "openspec/changes/x/tasks.md": done,
    "specs/archive/taken.md": "other",
    "specs/taken.md": done,
    "specs/target.md": done,
    "specs/legacy.md": Buffer.from(`${done}caf\xe9 [a](taken.md)`, "latin1"),
    "specs/README.md": done,
    "docs/adr/0001-a.md": done,
  });
  symlinkSync("specs/target.md", project.path("current.md"));
  const specs = await specsOf(project);
  const { move, skipped } = await specs.planArchive({ finished: true });
  expect([move, skipped.map(({ reason }) => reason)]).toEqual([
    [],
    ["own-tool", "unknown-encoding", "exists", "symlink"],
  ]);
  await expect(specs.planArchive({ paths: ["openspec/changes/x"] })).rejects.toThrow("openspec archive x");
});

test("an archive that git ignores is warned of", async () => {
  const { specs } = await archive(tempProject({ "specs/a.md": "a", ".gitignore": "archive/" }), {
    paths: ["specs/a.md"],
  });
  expect(specs.warnings).toEqual([expect.stringContaining(".gitignore ignores specs/archive/a.md")]);
});

test("links to a site's pages and to lines are mended in their own style, in MDX too", async () => {
  const links = (to: string) => `[a](${to}/a) [b](${to}/a.html#top) [c](${to}/a.md:12) [d [e]](${to}/a.md)\n`;
  const project = tempProject({
    "specs/a.md": "[b](b) [c](docs/index.mdx)\n\n[^1]: [b](b.md)\n",
    "specs/b.md": "",
    "docs/index.mdx": links("../specs"),
  });
  await archive(project, { paths: ["specs/a.md"] });
  expect(project.read("docs/index.mdx")).toBe(links("../specs/archive"));
  expect(body(project.read("specs/archive/a.md"))).toBe("[b](../b) [c](docs/index.mdx)\n\n[^1]: [b](../b.md)\n");
});

test.each(["", "last updated: May\n"])("front matter of %j gets the date, not a second block", async (entries) => {
  const project = tempProject({ "specs/a.md": `---\n${entries}---\n# A\n` }, { git: false });
  await archive(project, { paths: ["specs/a.md"] });
  expect(undated(project.read("specs/archive/a.md"))).toBe(`---\n${entries}archived: DATE\n---\n# A\n`);
});

test.each(["file", "symlink"])("an archive that is a %s is refused", async (kind) => {
  const project = tempProject({ "specs/a.md": "", "old/deep/b.md": "" }, { git: false });
  if (kind === "file") project.write("specs/archive", "");
  else symlinkSync("../old/deep", project.path("specs/archive"));
  await expect(archive(project, { paths: ["specs/a.md"] })).rejects.toThrow("specs/archive is a file or a symlink");
});

test("a move that fails is not said to have mended links", async () => {
  const project = tempProject({ "specs/a.md": "", "README.md": "[a](specs/a.md)" }, { git: false });
  const specs = await specsOf(project);
  const plan = await specs.planArchive({ paths: ["specs/a.md"] });
  project.write("specs/a.md", "edited");
  expect(await specs.apply(plan)).toMatchObject({ move: [], mend: [], failed: [{ path: "specs/a.md" }] });
});

test("an image inside a link to itself is mended once", async () => {
  const link = (to: string) => `[<img src="${to}/001-a/flow.svg">](${to}/001-a/flow.svg)`;
  const files = { "specs/001-a/spec.md": "", "specs/001-a/flow.svg": "", "README.md": link("specs") };
  const project = tempProject(files, { git: false });
  await archive(project, { paths: ["specs/001-a"] });
  expect(project.read("README.md")).toBe(link("specs/archive"));
});

test("links from the top of a documentation site stay so", async () => {
  const links = (to: string) => `[a](/${to}/a#why) [b](/${to}/a/) [c](/${to}/a.md) [d](/docs/${to}/a.md)\n`;
  const project = tempProject({ "docs/plans/a.md": "[up](/start)\n", "docs/start.md": links("plans") });
  await archive(project, { paths: ["docs/plans/a.md"] });
  expect(project.read("docs/start.md")).toBe(links("plans/archive"));
  expect(body(project.read("docs/plans/archive/a.md"))).toBe("[up](/start)\n");
});

test("what a project has put away under another name is left there, and Kiro's features in it stay apart", async () => {
  const project = tempProject({
    ".kiro/specs/completed/a/tasks.md": "- [x] a",
    ".kiro/specs/_archive/b/tasks.md": "- [x] b",
    ".kiro/specs/active/c/tasks.md": "- [x] c",
    ".kiro/specs/active/d/tasks.md": "- [ ] d",
    ".kiro/specs/done-list/tasks.md": "- [x] e",
    "docs/plans/Done/f.md": "- [x] f",
    "specs/archive/design.md": "g",
    "specs/archive/tasks.md": "- [x] g",
  });
  const specs = await specsOf(project);
  expect((await specs.planArchive({ finished: true })).move).toEqual([
    { path: ".kiro/specs/active/c", to: ".kiro/specs/archive/c" },
    { path: ".kiro/specs/done-list", to: ".kiro/specs/archive/done-list" },
  ]);
  expect((await specs.check()).findings).toHaveLength(2);
  const named = await specs.planArchive({ paths: [".kiro/specs/completed/a"] });
  expect(paths(named.move)).toEqual([".kiro/specs/completed/a"]);
});

test("what is done by its status goes, and what is nearly done or says that it is active is only shown", async () => {
  const project = tempProject({
    "specs/001-a/spec.md": "# A\n",
    "specs/001-a/tasks.md": "- [x] T1 build\n- [x] T2 test\n- [ ] T3 Open the pull request\n",
    "docs/plans/a.md": "---\nstatus: completed\n---\n# A\n",
    "docs/plans/b.md": "---\nstatus: superseded\n---\n# B\n",
    "specs/c/requirements.md": "# C\n\n**Status:** active\n",
    "specs/c/tasks.md": "- [x] one\n",
  });
  const { move, doubtful } = await (await specsOf(project)).planArchive({ finished: true });
  expect(move.map(({ path }) => path)).toEqual(["docs/plans/a.md", "docs/plans/b.md"]);
  expect(doubtful.map(({ path }) => path)).toEqual(["specs/001-a", "specs/c"]);
});

test("a file at the top of the project goes where tidy would put it", async () => {
  const to = async (settings = {}) => {
    const specs = await specsOf(tempProject({ "FIX_COMPLETE.md": "# Fixed\n", "specs/a.md": "# A\n" }), settings);
    return (await specs.planArchive({ paths: ["FIX_COMPLETE.md"] })).move[0]?.to;
  };
  expect(await to()).toBe("docs/archive/FIX_COMPLETE.md");
  expect(await to({ archive: "attic" })).toBe("attic/FIX_COMPLETE.md");
});
