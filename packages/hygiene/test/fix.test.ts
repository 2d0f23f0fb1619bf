import { readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { similarity } from "../src/index.ts";
import { keepers, paths, reasons, skips, specsOf, task } from "./support.ts";

const inSpecs = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`specs/${name}.md`, text]));
const planFor = async (files, options = {}) =>
  (await specsOf(tempProject(inSpecs(files), { git: false }))).planDuplicateFix(options);
const TEXT = spec(1);

test.each([
  ["active", "reference"],
  ["archive", "active"],
  ["archive", "reference"],
  ["Archive/2026/active", "team/active"],
])("%s is kept over %s", async (kept, removed) => {
  expect(keepers(await planFor({ [`${kept}/a`]: TEXT, [`${removed}/b`]: TEXT }))).toEqual({
    [`specs/${removed}/b.md`]: `specs/${kept}/a.md`,
  });
});

test.each([
  ["active/a", "active/b", "same-directory"],
  ["ideas/a", "notes/a", "unknown-directory"],
  ["archive/a", "a", "unknown-directory"],
  ["active/a", "reference/README", "readme"],
  ["active/a", "reference/a.template", "template"],
  ["active/a", "reference/AGENTS", "record"],
])("%s and %s are skipped as %s", async (a, b, reason) => {
  const plan = await planFor({ [a]: TEXT, [b]: TEXT });
  expect([plan.remove, plan.skipped]).toEqual([[], [{ a: `specs/${a}.md`, b: `specs/${b}.md`, reason }]]);
});

test("three copies leave one, and each prefers a keeper of its own name", async () => {
  const plan = await planFor({ "archive/a": TEXT, "archive/b": TEXT, "active/b": TEXT, "reference/c": TEXT });
  expect(keepers(plan)).toEqual({
    "specs/active/b.md": "specs/archive/b.md",
    "specs/reference/c.md": "specs/archive/a.md",
  });
});

test("the suggested globs settle the unranked pairs", async () => {
  const files = {
    "drafts (old)/a": TEXT,
    "final/a": TEXT,
    "drafts (old)/b": spec(2),
    "final/b": spec(2),
    "archive/c": spec(3),
    c: spec(3),
  };
  const { suggestedPrefer } = await planFor(files);
  const plan = await planFor(files, { prefer: suggestedPrefer });
  expect([plan.skipped, paths(plan.remove)]).toEqual([[], ["specs/c.md", "specs/final/a.md", "specs/final/b.md"]]);
});

test.each([
  ["the same title", "# Overview\n", "# Overview\n"],
  ["two versions", "# Auth API v1\n", "# Auth API v2\n"],
  ["the same words", "# Migrate MySQL to Postgres\n", "# Migrate Postgres to MySQL\n"],
  ["the same comment in code", "```sh\n# install deps\n```\n", "```sh\n# install deps\n```\n"],
])("%s does not make a copy", async (_, a, b) => {
  expect(await planFor({ "archive/a": a + prose(1), "active/a": b + prose(2) })).toMatchObject({
    identical: [],
    similar: [],
    remove: [],
  });
});

test("no copy goes in favour of a file that is gone, or of a symlink to itself", async () => {
  const project = tempProject(inSpecs({ "active/a": TEXT, "reference/a": TEXT, "reference/b": spec(2) }));
  symlinkSync("../reference/b.md", project.path("specs/active/b.md"));
  const specs = await specsOf(project);
  await specs.scan();
  project.remove("specs/active/a.md");
  expect((await specs.planDuplicateFix()).remove).toEqual([]);
});

test("nothing goes by a chain of near copies", async () => {
  const [first, second] = [prose("first", 50), prose("second", 50)];
  const plan = await planFor({ "reference/a": TEXT + first + second, "active/b": TEXT + first, "archive/c": TEXT });
  expect(plan.remove).toMatchObject([{ path: "specs/active/b.md", keep: "specs/archive/c.md", uniqueLines: 5 }]);
  expect(skips(plan)).toEqual(["specs/reference/a.md keeper-removed"]);
});

test("a near copy stays if it is the newer, and then keeps its own copies", async () => {
  const project = tempProject(inSpecs({ "active/a": `${TEXT}new`, "reference/a": `${TEXT}new` }));
  project.write("specs/archive/a.md", TEXT, 1);
  const plan = await (await specsOf(project)).planDuplicateFix();
  expect([keepers(plan), skips(plan)]).toEqual([
    { "specs/reference/a.md": "specs/active/a.md" },
    ["specs/active/a.md newer-than-kept"],
  ]);
});

test("texts that differ only in bytes that do not decode both stay", async () => {
  const legacy = (byte: number) => Buffer.concat([Buffer.from(TEXT), Buffer.alloc(900, byte)]);
  expect(skips(await planFor({ "active/a": legacy(0xe0), "reference/a": legacy(0xe1) }))).toEqual([
    "specs/reference/a.md unknown-encoding",
  ]);
});

test.each(["active", "reference"])(
  "an edit to the %s copy after the plan stops the removal and its mended links",
  async (edited) => {
    const project = tempProject({
      ...inSpecs({ "active/a": TEXT, "reference/a": TEXT }),
      "README.md": "[a](specs/reference/a.md)",
    });
    const specs = await specsOf(project);
    const plan = await specs.planDuplicateFix();
    project.write(`specs/${edited}/a.md`, "edited");
    const before = project.snapshot();
    expect(await specs.apply(plan)).toMatchObject({ remove: [], failed: [{ path: "specs/reference/a.md" }] });
    expect(project.snapshot()).toEqual(before);
  },
);

test("links are pointed at the keeper, and every other byte stays", async () => {
  const lines = (to: string) => [
    `\ufeff[specs/${to}/a b.md](specs/${to}/a%20b.md#x "t") é`,
    `[r]: </specs/${to}/a b.md>`,
    "",
  ];
  const project = tempProject({
    ...inSpecs({ "active/a b": TEXT, "reference/a b": TEXT, "reference/other": "![x](./a%20b.md)" }),
    "README.md": lines("reference").join("\r\n\r\n"),
    "docs/wide.md": Buffer.from("\ufeff[a](../specs/reference/a%20b.md)", "utf16le"),
  });
  project.commit();
  const specs = await specsOf(project);
  expect(paths((await specs.apply(await specs.planDuplicateFix())).mend)).toEqual([
    "README.md",
    "docs/wide.md",
    "specs/reference/other.md",
  ]);
  expect(project.read("README.md")).toBe(lines("active").join("\r\n\r\n"));
  expect(project.read("specs/reference/other.md")).toBe("![x](../active/a%20b.md)");
  expect(readFileSync(project.path("docs/wide.md"), "utf16le")).toBe("\ufeff[a](../specs/active/a%20b.md)");
});

test.each([
  ["src/main.ts", "// specs/reference/a.md"],
  ["README.md", "[a](specs/reference/a.md) and `specs/reference/a.md`"],
  ["README.md", Buffer.from("caf\xe9 [a](specs/reference/a.md)", "latin1")],
])("a copy stays if %s names it in a way that cannot be mended", async (path, text) => {
  const project = tempProject({ ...inSpecs({ "active/a": TEXT, "reference/a": TEXT }), [path]: text });
  project.commit();
  expect(skips(await (await specsOf(project)).planDuplicateFix())).toEqual(["specs/reference/a.md referenced"]);
});

test("a linked copy goes, and its tasks protect the keeper even with a new registry, until it is undone", async () => {
  const project = tempProject(inSpecs({ "active/a": TEXT, "reference/a": TEXT }), { daysOld: 30 });
  const links = [task("t1", { spec: "specs/reference/a.md" })];
  const specs = await specsOf(project);
  expect((await specs.apply(await specs.planDuplicateFix({ links }))).remove).toMatchObject([{ linkedTasks: ["t1"] }]);
  expect(reasons(await (await specsOf(project)).cleanup({ links }))).toEqual({ "specs/active/a.md": "linked" });
  await specs.undo();
  expect(reasons(await specs.cleanup({ links }))).toEqual({ "specs/reference/a.md": "linked" });
});

test.each([
  ['{"version":2}', "newer Squad"],
  ["{", "damaged"],
])("redirects that read %s stop a cleanup and are left alone", async (text, cause) => {
  const project = tempProject({ "specs/a.md": TEXT, ".git/squad/redirects.json": text }, { daysOld: 30 });
  await expect((await specsOf(project)).cleanup({ links: [task("t", { spec: "x.md" })] })).rejects.toThrow(cause);
  expect(project.read(".git/squad/redirects.json")).toBe(text);
});

test("a bundle goes only if all of it is a copy", async () => {
  const bundle = (folder: string, plan: string, asset: string) => ({
    [`specs/${folder}/spec.md`]: spec(folder.split("/")[1]),
    [`specs/${folder}/plan.md`]: spec(plan),
    [`specs/${folder}/api.yaml`]: asset,
  });
  const project = tempProject({
    ...bundle("active/whole", "1", "same"),
    ...bundle("reference/whole", "1", "same"),
    ...bundle("active/text", "2", "same"),
    ...bundle("reference/text", "3", "same"),
    ...bundle("active/asset", "4", "same"),
    ...bundle("reference/asset", "4", "other"),
  });
  const specs = await specsOf(project);
  const done = await specs.apply(await specs.planDuplicateFix());
  expect(paths(done.remove)).toEqual(["api.yaml", "plan.md", "spec.md"].map((name) => `specs/reference/whole/${name}`));
  expect(skips(done)).toEqual(
    ["asset/plan", "asset/spec", "text/spec"].map((name) => `specs/reference/${name}.md bundle`),
  );
  expect(project.has("specs/reference/whole")).toBe(false);
});

test("after any fix and cleanup, each copy has a surviving keeper, no link is broken, and undo restores the tree", async () => {
  const place = fc.tuple(
    fc.constantFrom("archive", "active", "reference", "notes"),
    fc.constantFrom("a", "b", "README", "x/spec", "x/plan"),
  );
  const file = fc.record({
    place: place.map((parts) => `specs/${parts.join("/")}.md`),
    text: fc.nat(1),
    extra: fc.nat(3),
    link: fc.option(fc.nat(20), { freq: 2 }),
    daysOld: fc.constantFrom(1, 30),
  });
  let removals = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(file, { minLength: 3, maxLength: 12, selector: ({ place }) => place }),
      async (files) => {
        const project = tempProject({}, { git: false });
        for (const { place, text, extra, link, daysOld } of files) {
          const linked = link === null ? "" : `\n[it](/${files[link % files.length].place})\n`;
          project.write(place, spec(text) + prose("extra", 40 * extra) + linked, daysOld);
        }
        const before = project.snapshot();
        const texts = new Map(files.map(({ place }) => [place, project.read(place)]));
        const brokenLinks = () =>
          Object.keys(project.snapshot()).filter(
            (path) => !project.has(/\]\(\/(.*)\)/.exec(project.read(path))?.[1] ?? ""),
          );
        const specs = await specsOf(project);
        const fixed = await specs.apply(await specs.planDuplicateFix());
        for (const { path, keep } of fixed.remove) {
          expect([project.has(path), project.has(keep)]).toEqual([false, true]);
          expect(similarity(texts.get(path), texts.get(keep))).toBeGreaterThanOrEqual(0.85);
          removals++;
        }
        expect([fixed.failed, brokenLinks()]).toEqual([[], []]);
        const cleaned = await specs.apply(await specs.cleanup());
        expect([cleaned.failed, brokenLinks()]).toEqual([[], []]);
        for (const { operation } of [cleaned, fixed]) if (operation) await specs.undo();
        expect(project.snapshot()).toEqual(before);
      },
    ),
    { seed: 3, numRuns: 80 },
  );
  expect(removals).toBeGreaterThan(20);
});

test("a keeper that git ignores is warned of", async () => {
  const project = tempProject({ ...inSpecs({ "archive/a": TEXT, "active/a": TEXT }), ".gitignore": "archive/\n" });
  project.commit();
  const specs = await specsOf(project);
  await specs.planDuplicateFix();
  expect(specs.warnings).toEqual([expect.stringContaining("Git ignores specs/archive/a.md")]);
});

test("copies in one unranked folder are skipped as being in the same folder", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/a-v2.md": spec(1) });
  expect(skips(await (await specsOf(project)).planDuplicateFix())).toEqual(["specs/a.md same-directory"]);
});
