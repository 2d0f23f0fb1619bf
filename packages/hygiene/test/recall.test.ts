import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createMemorySpecStore } from "@squad/registry";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type TestProject, tempProject } from "#testing";
import { specsOf, task } from "./support.ts";

const DAY = 86_400_000;
const DONE = "---\nstatus: done\n---\n# Export\n";
const PHASE = ".planning/phases/01-login";
const FILES = {
  "specs/links.md":
    "# Links\n\n[a](../docs/guide.md#usage) [b](../src/new.ts) [c](../build/x.txt) [d](../src/old.ts)\n",
  "specs/done.md": DONE,
  "specs/active/a.md": "# A\n",
  "specs/reference/a.md": "# A\n",
  "specs/001-export/spec.md": `${DONE}\nAs a bundle.\n`,
  "specs/001-export/data.json": "1",
  "specs/files.md": "# Files\n\n## Files\n\n- `src/main.ts`\n",
  "conductor/tracks/login/plan.md": "# Login\n",
  "conductor/tracks/login/metadata.json": '{ "status": "new" }',
  [`${PHASE}/01-01-PLAN.md`]: "# Plan\n",
  "docs/guide.md": "# Usage\n",
  "src/main.ts": "main\n",
  "src/old.ts": "export const old = true;\n",
  ".gitignore": "build/\n",
};

// Nothing that rests on a file changed in the last two seconds is stored.
beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_600_000 }));
afterEach(() => void vi.useRealTimers());

function committed(files: Record<string, string> = FILES) {
  const project = tempProject(files);
  project.commit(30);
  return project;
}

async function answers(project: TestProject, store = createMemorySpecStore(), { links = [], ...options } = {}) {
  const specs = await specsOf(project, { store, ...options });
  const asked = [
    await specs.check(),
    await specs.assess({ links }),
    await specs.planTidy({ links }),
    await specs.previewDuplicateFix(),
  ];
  return { asked, warnings: specs.warnings };
}

/** A store that holds every answer about the project as it is. */
async function warmStore(project: TestProject, options = {}) {
  const store = createMemorySpecStore();
  const before = await answers(project, store, options);
  const [readCache, writeCache] = [vi.spyOn(store, "readCache"), vi.spyOn(store, "writeCache")];
  expect(await answers(project, store, options)).toEqual(before);
  expect(readCache.mock.calls.flat()).toEqual(["answer-check", "answer-assess", "answer-tidy", "answer-fix"]);
  expect(writeCache).not.toHaveBeenCalled();
  return { store, before };
}

test.each<[string, (project: TestProject) => unknown, object?]>([
  ["a spec is edited", (project) => project.write("specs/done.md", "# Export\n")],
  ["a spec is added", (project) => project.write("specs/more.md", "[x](gone.md)\n")],
  ["a spec is removed", (project) => project.remove("specs/done.md")],
  ["a link's target appears", (project) => project.write("src/new.ts", "")],
  ["a link's ignored target appears", (project) => project.write("build/x.txt", "")],
  ["a heading of another file changes", (project) => project.write("docs/guide.md", "# Usaje\n")],
  ["a rename is staged", (project) => project.git("mv", "src/old.ts", "src/other.ts")],
  ["code names a spec", (project) => project.write("src/main.ts", "// specs/done.md\n")],
  ["code names a copy", (project) => project.write("src/main.ts", "// specs/reference/a.md\n")],
  ["a symlink leads to a spec", (project) => symlinkSync("specs/done.md", project.path("latest"))],
  ["a bundle's other file changes", (project) => project.write("specs/001-export/data.json", "2")],
  [
    "a tool's state changes",
    (project) => project.write("conductor/tracks/login/metadata.json", '{ "status": "done" }'),
  ],
  ["a file is in the archive's place", (project) => project.write("specs/archive", "")],
  ["git is told to ignore the archive", (project) => project.write(".git/info/exclude", "archive/\n")],
  ["a commit changes no file", (project) => project.commit()],
  ["the clock goes back", () => vi.setSystemTime(Date.now() - 29 * DAY)],
  ["the settings change", () => {}, { protect: ["specs/done.md"] }],
  ["a task names a spec", () => {}, { links: [task("t1", { spec: "specs/done.md" })] }],
])("no stored answer is given once %s", async (_, change, options = {}) => {
  const project = committed();
  const { store, before } = await warmStore(project);
  change(project);
  const after = await answers(project, store, options);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await answers(project, undefined, options));
});

test("a second edit of a file that git already calls modified is seen", async () => {
  const project = committed({ ...FILES, "notes.txt": "" });
  project.write("notes.txt", "specs/none.md");
  const { store, before } = await warmStore(project);
  project.write("notes.txt", "specs/done.md");
  expect(await answers(project, store)).not.toEqual(before);
});

test("what was too recent to tidy goes when its time has come", async () => {
  const project = committed();
  const now = Date.now();
  project.write("specs/done.md", `${DONE}\nEdited.\n`);
  const { store, before } = await warmStore(project);
  vi.setSystemTime(now + 8 * DAY);
  const after = await answers(project, store);
  expect(after).not.toEqual(before);
  expect(after).toEqual(await answers(project));
});

test("in a monorepo, an edit outside the project is seen", async () => {
  const top = committed({ "app/specs/done.md": DONE, "build.sh": "" });
  top.write("build.sh", "cat app/specs/none.md");
  const options = { root: top.path("app") };
  const { store, before } = await warmStore(top, options);
  top.write("build.sh", "cat app/specs/done.md");
  expect(await answers(top, store, options)).not.toEqual(before);
});

test("an answer that came with a warning gives it again", async () => {
  const project = committed({ ...FILES, ".gitignore": "archive/\n" });
  const store = createMemorySpecStore();
  const before = await answers(project, store);
  expect(before.warnings).not.toEqual([]);
  expect(await answers(project, store)).toEqual(before);
});

test("an answer is not stored while a file that it rests on could change unseen", async () => {
  vi.useRealTimers();
  const project = committed();
  const store = createMemorySpecStore();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  project.write("src/main.ts", "edited\n");
  await answers(project, store);
  expect((await store.readCache("answer-tidy")).size).toBe(0);
});

test("a long answer is stored in parts, and a shorter one leaves none behind", async () => {
  const links = Array.from({ length: 4000 }, (_, index) => `[a](${"🙂".repeat(20)}${index}.md)`);
  const project = committed({ "specs/a.md": links.join("\n\n") });
  const { store } = await warmStore(project);
  const parts = async () => [...(await store.readCache("answer-check")).values()];
  expect((await parts()).length).toBeGreaterThan(2);
  expect((await parts()).some((part) => /\p{Surrogate}/u.test(part))).toBe(false);
  project.write("specs/a.md", "# A\n");
  await answers(project, store);
  expect((await parts()).length).toBe(2);
});

test.each<[string, string, (value: string) => string | null]>([
  ["is cut off", "0", (value) => value.slice(0, -9)],
  ["has lost a part", "0", () => null],
  ["has a part too many", "1", () => ",1]"],
  ["has other words", "0", (value) => value.replaceAll("specs/", "spocs/")],
  ["has half a label", "label", (value) => value.slice(0, -9)],
])("a stored answer that %s is worked out again", async (_, part, damage) => {
  const project = committed();
  const { store, before } = await warmStore(project);
  const whole = await store.readCache("answer-check");
  const value = damage(whole.get(part) ?? "");
  await store.writeCache("answer-check", new Map(value === null ? [] : [[part, value]]), value === null ? [part] : []);
  expect(await answers(project, store)).toEqual(before);
  expect([...(await store.readCache("answer-check")).keys()].sort()).toEqual(["0", "label"]);
});

// A look that goes past `survey.world` is not noted, so a stored answer could outlive what it saw.
test("only the files that are known to do so reach the disk, git or the clock", () => {
  const source = new URL("../src/", import.meta.url);
  const reaching = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts"))
    .filter((path) => /"node:fs|"@squad\/git|Date\.now\(|survey\.now/.test(readFileSync(new URL(path, source), "utf8")))
    .filter((path) => !/^(scan|history|cleanup)\//.test(path));
  expect(reaching.sort()).toEqual([
    "apply.ts",
    "archive/archive-steps.ts",
    "cache.ts",
    "check/changed-since.ts",
    "disk.ts",
    "files.ts",
    "open-workspace.ts",
    "references/former-paths.ts",
    "references/redirects.ts",
    "survey.ts",
    "tidy/progress-files.ts",
    "workspace.ts",
    "world.ts",
  ]);
});
