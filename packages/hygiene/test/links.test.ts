import { basename } from "node:path";
import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { listFolder } from "../src/disk.ts";
import { spellingIn } from "../src/spelling.ts";
import { paths, reasons, specsOf } from "./support.ts";

async function messages(project, rule: string) {
  const { findings } = await (await specsOf(project)).check();
  return findings.filter((each) => each.rule === rule).map(({ message }) => message);
}

async function fixLinks(project) {
  const specs = await specsOf(project);
  return { specs, plan: await specs.apply(await specs.planLinkFix()) };
}

const links = (...targets: string[]) => targets.map((target) => `[x](${target})\n`).join("");

test("an anchor is a heading as GitHub spells it, or an id", async () => {
  const headings = [
    "# Limits (accepted)",
    "## `snake_case` & _stress_",
    "## 🚀 Start",
    "## Größe 日本",
    "## See [the plan](b.md) <br>",
    "## Twice\n## Twice",
    "Underlined\n---",
    "> ## Quoted",
    "## Custom {#own-id}",
    '<a name="By-Hand"></a>',
    "```\n# In code\n```",
  ];
  const sound = "limits-accepted Limits-Accepted snake_case--stress -start gr%C3%B6%C3%9Fe-日本 see-the-plan- twice-1";
  const more = "gro\u0308ße-日本 underlined quoted own-id by-hand user-content-twice L10-L12 top";
  const project = tempProject({
    "docs/guide.md": headings.join("\n\n").replaceAll("\n", "\r\n"),
    "specs/b.md": "# B\n[ok](#b) [no](#c) [](#) [code](../a.ts#anything) [gone](gone.md#x)",
    "specs/a.md": links(
      ...`${sound} ${more} limits-proposed start twice-2 in-code`.split(" ").map((each) => `../docs/guide.md#${each}`),
    ),
    "a.ts": "",
  });
  expect(await messages(project, "broken-anchor")).toEqual([
    "The link to ../docs/guide.md#limits-proposed leads to no heading. Was #limits-accepted meant?",
    "The link to ../docs/guide.md#start leads to no heading. Was #-start meant?",
    "The link to ../docs/guide.md#twice-2 leads to no heading.",
    "The link to ../docs/guide.md#in-code leads to no heading.",
    "The link to #c leads to no heading.",
  ]);
  project.write("mkdocs.yml", "");
  expect(await messages(project, "broken-anchor")).toHaveLength(4);
});

test("a path is spelled by its folders' listings, whatever the file system would open", () => {
  const { root } = tempProject({ "Docs/Guide.md": "" }, { git: false });
  const spelling = spellingIn((folder) => listFolder(`${root}/${folder}`));
  expect(["Docs/Guide.md", "docs/guide.MD", "Docs/x.md", "Docs/Guide.md/x"].map(spelling)).toEqual([
    "Docs/Guide.md",
    "Docs/Guide.md",
    null,
    null,
  ]);
});

test("a fix mends each link that has one sure target, and one undo takes it back", async () => {
  const project = tempProject({ "docs/guide.md": "", "docs/my notes.md": "n", "src/a.ts": prose(1), "old/x.ts": "x" });
  const cases = [
    ["docs/guide.md#top", "../guide.md#top"],
    ["../Guide.md", "../guide.md"],
    ["../../src/a.ts:12", "../../src/c.ts:12"],
    ["src/a.ts", "../../src/c.ts"],
    ["/src/a.ts", "/src/c.ts"],
    ["../../old/", "../../new/"],
    ["docs/my%20notes.md", "../my%20notes.md"],
    ["/home/someone/proj/src/a.ts", "../../src/c.ts"],
    ["/Users/someone/work/proj/docs/guide.md", "../guide.md"],
    ["/Users/someone/work/proj/top.md", "../../top.md"],
    ["/home/someone/proj/src", "../../src"],
    ["file:///Users/someone/proj/docs/guide.md#L3", "../guide.md#L3"],
    ["C:\\Users\\someone\\proj\\docs\\guide.md", "../guide.md"],
  ];
  const unsure = links(
    "elsewhere/guide.md",
    "/home/someone/.claude/top.md",
    "/home/someone/work/other/top.md",
    "/home/someone/proj/docs/old/top.md",
    "gone.md",
  );
  const text = (column: number) =>
    `\ufeff${links(...cases.map((each) => each[column]))}${unsure}\`[x](docs/guide.md)\`\n`.replaceAll("\n", "\r\n");
  project.writeAll({ "docs/plans/p.md": text(0), "top.md": "t" });
  project.commit(3);
  project.git("mv", "src/a.ts", "src/b.ts");
  project.git("mv", "old", "new");
  project.commit(2);
  project.git("mv", "src/b.ts", "src/c.ts");
  const before = project.snapshot();

  const { specs, plan } = await fixLinks(project);
  expect(project.read("docs/plans/p.md")).toBe(text(1));
  expect(plan.unmended).toHaveLength(5);
  expect((await specs.planLinkFix()).mend).toEqual([]);
  await specs.undo();
  expect(project.snapshot()).toEqual(before);
});

test("a fix follows the move of the file that the link is in, and leaves a link that has two readings", async () => {
  const project = tempProject({
    "specs/a.md": spec(1) + links("b.md", "../README.md", "c.md"),
    "specs/b.md": "b",
    "specs/c.md": "c",
    "c.md": "another",
    "README.md": "r",
    "specs/done/.keep": "",
  });
  project.commit(2);
  project.git("mv", "specs/a.md", "specs/done/a.md");
  project.commit(1);
  await fixLinks(project);
  expect(project.read("specs/done/a.md")).toBe(spec(1) + links("../b.md", "../../README.md", "c.md"));
});

test("a fix leaves a file that is not UTF-8, or that was edited after the plan", async () => {
  const latin = Buffer.from(`caf\xe9 ${links("README.md")}`, "latin1");
  const project = tempProject({ "specs/a.md": latin, "specs/b.md": links("README.md"), "README.md": "" });
  project.write("specs/c.md", links(encodeURI(`/home/u/code/${basename(project.root)}/README.md`)));
  const specs = await specsOf(project);
  const plan = await specs.planLinkFix();
  project.write("specs/b.md", "newer");
  const { mend, failed, unmended } = await specs.apply(plan);
  expect({ mend: paths(mend), failed: paths(failed), unmended: paths(unmended) }).toEqual({
    mend: ["specs/c.md"],
    failed: ["specs/b.md"],
    unmended: ["specs/a.md"],
  });
});

test("a link to a folder keeps what is in it, but one to a root keeps only the last spec", async () => {
  const project = tempProject(
    {
      "README.md": links("specs/login/", "specs", "docs/plans/"),
      "specs/login/requirements.md": spec(1),
      "specs/login/notes.md": spec(2),
      "specs/old.md": spec(3),
      "docs/plans/b.md": spec(4),
    },
    { daysOld: 30 },
  );
  project.write("docs/plans/a.md", spec(5), 40);
  const plan = await (await specsOf(project)).cleanup();
  expect(paths(plan.remove)).toEqual(["docs/plans/a.md", "specs/old.md"]);
  expect(plan.protected).toEqual(
    ["docs/plans/b.md", "specs/login/notes.md", "specs/login/requirements.md"].map((path) => ({
      path,
      reason: "referenced",
      by: ["README.md"],
    })),
  );
});

test("a link to a folder follows when archiving empties the folder", async () => {
  const project = tempProject({
    "README.md": links("specs/login/", "specs/search", "specs/active/"),
    "specs/active/e.md": "- [x] e",
    "specs/login/a.md": "- [x] a",
    "specs/login/deep/b.md": "- [x] b",
    "specs/search/a.md": "- [x] c",
    "specs/search/b.md": "- [ ] d",
  });
  const specs = await specsOf(project);
  await specs.apply(await specs.planArchive({ finished: true }));
  expect(project.read("README.md")).toBe(links("specs/archive/login/", "specs/search", "specs/active/"));
  expect(project.has("specs/active/.gitkeep")).toBe(true);
});

test("what a file points at is remembered only until the file changes", async () => {
  const project = tempProject(
    { "specs/a.md": spec(1), "specs/b.md": spec(2), "x.ts": "// specs/a.md" },
    { daysOld: 30 },
  );
  project.commit(30);
  // A file that changed in the last two seconds is never remembered.
  await new Promise((resolve) => setTimeout(resolve, 2100));
  const specs = await specsOf(project);
  for (const _ of [1, 2]) expect(reasons(await specs.cleanup())).toEqual({ "specs/a.md": "referenced" });
  project.write("x.ts", "// specs/b.md", 30);
  expect(reasons(await specs.cleanup())).toEqual({ "specs/b.md": "referenced" });
});
