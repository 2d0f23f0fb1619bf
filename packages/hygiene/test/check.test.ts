import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { toSarif } from "../src/index.ts";
import { specsOf } from "./support.ts";

async function findings(project, rule: string, options = {}) {
  const all = (await (await specsOf(project)).check(options)).findings;
  return all.filter((each) => each.rule === rule).map(({ path, line, message }) => `${path}:${line} ${message}`);
}

test("broken links, and what only looks like one", async () => {
  const sound = [
    "b.md#x",
    "<b c.md>",
    "b%20c.md",
    "/README.md",
    "../src/a.ts:12",
    "../src/",
    "./b",
    "#top",
    "https://example.com/x.md",
    "mailto:a@example.com",
    "../../../issues/1",
    "/docs/route",
    "{{dir}}/plan.md",
    "url",
  ];
  const project = tempProject({
    "specs/a.md": `${sound.map((target) => `[x](${target})`).join(" ")}\r\n\r\n\`[x](no.md)\` <!-- [x](no.md) -->\r\n\r\n![x](gone.png)\r\n[x](src/a.ts)\r\n\r\n[r]: old/b.md\r\n`,
    "specs/b.md": "",
    "specs/b c.md": "x",
    "specs/plan-template.md": "[spec](spec.md)",
    "README.md": "",
    "src/a.ts": "",
  });
  expect(await findings(project, "broken-link")).toEqual([
    "specs/a.md:5 The link to gone.png leads nowhere.",
    "specs/a.md:6 The link to src/a.ts leads nowhere. Was ../src/a.ts meant?",
    "specs/a.md:8 The link to old/b.md leads nowhere. Was b.md meant?",
  ]);
});

test("a family of copies is one finding, and copies that a convention makes are none", async () => {
  const project = tempProject({
    "specs/a.md": spec(1),
    "specs/b.md": spec(1),
    "specs/c.md": spec(1) + prose(9, 20),
    "specs/AGENTS.md": spec(2),
    "specs/GEMINI.md": spec(2),
    "openspec/specs/x/spec.md": spec(3),
    "openspec/changes/archive/y/specs/x/spec.md": spec(3),
  });
  expect(await findings(project, "duplicate")).toEqual([
    "specs/a.md:1 Identical to specs/b.md. 95% the same as specs/c.md.",
  ]);
});

test("numbers clash within a folder", async () => {
  const names = [
    "specs/001-a/spec",
    "specs/001-b/spec",
    "specs/002-a",
    "specs/002-a-notes",
    "specs/002-a.ja",
    "specs/2026-01-01-a",
    "specs/2026-01-02-b",
    "docs/adr/0001-a",
    "docs/adr/0002-a",
    "docs/adr/ADR-2-b",
  ];
  expect(
    await findings(tempProject(Object.fromEntries(names.map((name) => [`${name}.md`, name]))), "number-clash"),
  ).toEqual([
    "docs/adr/ADR-2-b.md:1 The number 2 is also that of 0002-a.md.",
    "specs/001-b/spec.md:1 The number 1 is also that of 001-a.",
  ]);
});

test.each([
  ["# T\n\n**Status:** Done\n\n- [ ] a", 3],
  ["# T\n> **Status**: ✅ Complete | **Owner:** x\n\n- [ ] a", 2],
  ["---\nstatus: implemented\n---\n- [ ] a", 2],
  ["# T\n## Status\n\nDraft\n\n- [X] a\n- [ ]* b", 2],
  ["# T\n\n| Status | Draft |\n|---|---|\n\n- [x] a", 3],
  ["# T\nStatus: Done\n\n- [x] a\n- [ ] b (optional)", null],
  ["# T\nStatus: Not done\n\n- [ ] a", null],
  ["# T\nStatus: Complete for phase 1\n\n- [ ] a", null],
  ["# T\nStatus: Complete - Ready for Implementation\n\n- [ ] a", null],
  ["# T\nStatus: implemented, awaiting a test on a phone\n\n- [ ] a", null],
  ["# T\nStatus: Draft\n", null],
  ["# T\n## One\n## Two\nStatus: Done\n\n- [ ] a", null],
  ["# T\n```\nstatus: done\n```\n- [ ] a", null],
])("%j has a status mismatch on line %s", async (text, line) => {
  const found = await findings(tempProject({ "specs/a.md": text }, { git: false }), "status-mismatch");
  expect(found.map((each) => each.split(" ")[0])).toEqual(line ? [`specs/a.md:${line}`] : []);
});

test.each([
  ["Done. It went out with release 2.1, and the team is glad", "Done"],
  [`Done, ${"and signed off ".repeat(6)}by all`, `Done, ${"and signed off ".repeat(4)}and…`],
])("the status %j is quoted to the end of a sentence, or is marked as cut", async (status, quoted) => {
  const project = tempProject({ "specs/a.md": `Status: ${status}\n\n- [ ] a` }, { git: false });
  expect(await findings(project, "status-mismatch")).toEqual([`specs/a.md:1 It says "${quoted}", and 1 task is open.`]);
});

test("a bundle is finished by its task list, not by its checklists", async () => {
  const project = tempProject({
    "specs/001-a/spec.md": "**Status**: Draft",
    "specs/001-a/tasks.md": "- [x] a",
    "specs/001-a/checklists/ux.md": "- [ ] b",
    "specs/002-b/spec.md": "**Status**: Draft\n\n- [x] reviewed",
    "specs/archive/c.md": "- [x] c",
    "openspec/changes/d/tasks.md": "- [x] d",
  });
  expect(await findings(project, "finished")).toEqual([
    "openspec/changes/d/tasks.md:1 Every task is ticked (1), so it can be archived: openspec archive d",
    "specs/001-a/spec.md:1 Every task is ticked (1), so it can be archived.",
  ]);
  expect(await findings(project, "status-mismatch")).toEqual([
    'specs/001-a/spec.md:1 It says "Draft", and every task is ticked.',
  ]);
});

test("a declared file is missing only if it existed, and was not meant to go", async () => {
  const declared =
    "## Files\n- `src/gone.ts`\n- `src/future.ts`\n- Delete: `src/old.ts`\n- `src/was.ts`\n- `src/is.ts`\n";
  const project = tempProject({ "specs/a.md": declared, "src/gone.ts": "1", "src/old.ts": "2", "src/was.ts": "3" });
  project.commit();
  project.git("rm", "-q", "src/gone.ts", "src/old.ts");
  project.git("mv", "src/was.ts", "src/is.ts");
  project.commit();
  expect(await findings(project, "missing-file")).toEqual([
    "specs/a.md:2 It declares src/gone.ts, which has been removed.",
    "specs/a.md:5 It declares src/was.ts, which is now src/is.ts.",
  ]);
});

test("drift takes three commits after the spec's last", async () => {
  const project = tempProject({
    "specs/a.md": "## Files\n- `docs/a.txt`\n- `src/**/*.ts`\n",
    "specs/b.md": "## Files\n- `src/a.ts`\n",
    "src/a.ts": "0",
  });
  project.commit();
  for (const edit of ["1", "2", "3"]) {
    project.write("src/a.ts", edit);
    if (edit === "1") project.write("specs/b.md", "# B\n## Files\n- `src/a.ts`\n");
    project.commit();
  }
  expect(await findings(project, "drift")).toEqual([
    "specs/a.md:3 Since it was last edited, 3 commits have changed src/a.ts.",
  ]);
});

test("since a ref, only what the branch brought about is found", async () => {
  const project = tempProject({ "specs/a.md": "[x](never.md)", "specs/b.md": "[x](../c.txt)", "c.txt": "" });
  project.commit();
  project.git("switch", "-qc", "work");
  project.remove("c.txt");
  project.commit();
  project.write("specs/new.md", "[y](never.md)");
  const found = await findings(project, "broken-link", { since: "main" });
  expect(found.map((each) => each.split(":")[0])).toEqual(["specs/b.md", "specs/new.md"]);
  await expect(findings(project, "broken-link", { since: "--output=x" })).rejects.toMatchObject({ code: "bad-ref" });
});

test("each rule's severity can be set, and errors come first", async () => {
  const project = tempProject({ "specs/a.md": "Status: Draft\n\n- [x] [x](no.md)" });
  const specs = await specsOf(project, {
    rules: { finished: "error", "broken-link": "note", "status-mismatch": "off" },
  });
  expect((await specs.check()).findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual([
    "error finished",
    "note broken-link",
  ]);
});

test("a link may start from the top of a documentation site", async () => {
  const project = tempProject({
    "docs/adr/index.md": "[a](/adr/0001-a.md) [b](/plans/v1.2/) ![c](/l4b-static/flow.png)\n[d](/adr/0002-b.md)",
    "docs/adr/0001-a.md": "a",
    "docs/plans/v1.2.md": "b",
  });
  expect(await findings(project, "broken-link")).toEqual([
    "docs/adr/index.md:2 The link to /adr/0002-b.md leads nowhere.",
  ]);
});

test("finished work has no missing files and no drift", async () => {
  const files = "## Files\n- Modify: `src/a.ts`\n- Modify: `src/b.ts`\n";
  const project = tempProject({
    "specs/done.md": `---\nstatus: completed\n---\n${files}`,
    "src/a.ts": "",
    "src/b.ts": "",
  });
  project.write("specs/open.md", files);
  project.commit();
  project.remove("src/a.ts");
  project.write("lib/a.ts", "all new");
  for (const edit of ["1", "2", "3"]) {
    project.write("src/b.ts", edit);
    project.commit();
  }
  expect([...(await findings(project, "missing-file")), ...(await findings(project, "drift"))]).toEqual([
    "specs/open.md:2 It declares src/a.ts, which is no longer there. Is it now lib/a.ts?",
    "specs/open.md:3 Since it was last edited, 3 commits have changed src/b.ts.",
  ]);
});

test("a status is queried if the boxes contradict it, but not a percentage or spec-kit's own Draft", async () => {
  const project = tempProject({
    "specs/001-a/spec.md": "# Feature Specification: A\n\n**Status**: Draft",
    "specs/001-a/tasks.md": "- [x] a",
    "specs/b.md": "**Status:** 60% complete\n\n- [x] one\n- [ ] two",
    "specs/c.md": "**Status:** Active. See the notes below\n\n- [x] one",
  });
  expect(await findings(project, "status-mismatch")).toEqual([
    'specs/c.md:1 It says "Active", and every task is ticked.',
  ]);
});

test("a finding carries the command that puts it right", async () => {
  const project = tempProject({
    "specs/a.md": "- [x] [a](README.md) [b](gone.md)",
    "openspec/changes/my change/tasks.md": "- [x] d",
    "README.md": "",
  });
  const { findings: found } = await (await specsOf(project)).check();
  expect(found.map(({ fix }) => fix)).toEqual([
    "squad spec check --fix",
    null,
    "openspec archive 'my change'",
    "squad spec archive --finished",
  ]);
});

test("SARIF has help for each rule, and fingerprints that differ and that outlast an edit", async () => {
  const project = tempProject({ "specs/a b.md": "[x](1.md) [x](1.md) [y](2.md)" });
  const runOf = async () =>
    JSON.parse(JSON.stringify(toSarif((await (await specsOf(project)).check()).findings, { prefix: "app/" }))).runs[0];
  const prints = ({ results }) => results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  const run = await runOf();
  expect(run.tool.driver.rules.filter((rule) => rule.help.text && rule.fullDescription.text)).toHaveLength(8);
  expect(run.results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("app/specs/a%20b.md");
  expect(new Set(prints(run)).size).toBe(3);
  project.write("specs/a b.md", `# A title\n\n${project.read("specs/a b.md")}`);
  expect(prints(await runOf())).toEqual(prints(run));
});

test("an unknown rule is refused", async () => {
  await expect(specsOf(tempProject(), { rules: { nope: "off" } as never })).rejects.toMatchObject({
    code: "bad-option",
  });
});

test("a spec that has lost many of its files gets one finding", async () => {
  const project = tempProject({
    "specs/a.md": "## Files\n- `a.ts`\n- `b.ts`\n- `c.ts`\n",
    "a.ts": "",
    "b.ts": "",
    "c.ts": "",
  });
  project.commit();
  project.git("rm", "-q", "a.ts", "b.ts", "c.ts");
  expect(await findings(project, "missing-file")).toEqual([
    "specs/a.md:2 It may be obsolete: 3 files that it declares have moved or gone (a.ts, b.ts and 1 more).",
  ]);
});
