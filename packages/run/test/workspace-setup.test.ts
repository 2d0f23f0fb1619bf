import { readlinkSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { findRepository, type Repository } from "@squad/git";
import { ownIdentity } from "@squad/processes";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { readIncluded } from "../src/workspace/included.ts";
import { missingInstallHint } from "../src/workspace/index.ts";
import { installInputMatcher } from "../src/workspace/install-inputs.ts";
import { takeSlot } from "../src/workspace/places.ts";
import { searchingWorktree } from "../src/workspace/search-paths.ts";
import { tempWorkspace } from "./temp-workspace.ts";

const count = (name: string) => `echo ${name} >> "$SQUAD_ROOT/../$(basename "$PWD")"`;

test("install runs again only for other inputs, and what it made is all that survives", async () => {
  const { project, task, attempt, land, kept } = await tempWorkspace(
    { ".gitignore": "vendor\ncache\n", "app/package-lock.json": "1" },
    {
      install: `mkdir -p vendor/empty; cp app/package-lock.json vendor/lock; ${count("install")}`,
      setup: count("setup"),
    },
  );
  await attempt(task("a"), { "vendor/patch": "mine", "cache/x": "x" });
  await attempt(task("a"), {});
  expect([kept.has("a.ignored/vendor/patch"), kept.has("a.ignored/vendor/lock")]).toEqual([true, false]);
  const { folder, commit } = await attempt(task("b"), { "app/package-lock.json": "2" });
  expect(["vendor/lock", "vendor/empty", "vendor/patch", "cache"].map((path) => folder.has(path))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  await land("b", commit);
  await attempt(task("c"), (folder) => expect(folder.read("vendor/lock")).toBe("2"));
  await attempt(task("d"), (folder) => folder.git("clean", "-xfd"));
  await attempt(task("e"), (folder) => expect(folder.has("vendor/lock")).toBe(true));
  expect(project.read("../r--agent-ada").trim().replaceAll("\n", " ")).toBe(
    "install setup setup install setup setup install setup",
  );
});

test.each([
  ["leaves it", () => {}],
  ["commits everything", (folder: { commit(): void }) => folder.commit()],
])("nothing that install or setup made is committed, if the worker %s", async (_, finish) => {
  const { project, task, attempt, land } = await tempWorkspace(
    { stamped: "old\n", gone: "old\n", both: "old\n" },
    {
      install: "mkdir deps; echo 1 > deps/a",
      setup: "echo 1 > generated; echo 1 > log; echo new >> stamped; rm gone; echo setup >> both",
    },
  );
  for (const round of [1, 2]) {
    const { changed, commit } = await attempt(task("a"), (folder) => {
      folder.writeAll({ own: `${round}`, both: "the worker's", log: "longer" });
      finish(folder);
    });
    expect(changed.filter((path) => path !== "log")).toEqual(["both", "own"]);
    expect(project.git("log", "--format=%s", `main..${commit}`, "--", "deps", "generated", "stamped", "gone")).toBe("");
    await land("other", (await attempt(task(`other${round}`), { [`other${round}`]: "x" }, { agent: "bo" })).commit);
  }
});

test("setup is tried twice, and verify's leftovers are gone even if read-only", async () => {
  const { queue, workspace, base, task } = await tempWorkspace(
    { ".gitignore": ".cache\n" },
    { setup: 'if mkdir "$SQUAD_ROOT/../once" 2>/dev/null; then exit 1; fi' },
  );
  expect(await workspace.agent("ada").begin(task("a"), [base])).toMatchObject({ setupFailure: null });
  const command =
    "test ! -e .cache && grep read README.md && mkdir -p .cache/a && : >.cache/a/b >README.md && chmod -R a-w .";
  for (const _ of [1, 2]) expect(await queue.verify({ tip: base, commit: base, tasks: [], command })).toBeNull();
  expect(await workspace.close()).toBe(true);
});

test("only ignored files that .worktreeinclude names are copied in", async () => {
  const { project, workspace, base, task, attempt, kept } = await tempWorkspace({
    ".gitignore": ".env*\n",
    ".worktreeinclude": "\uFEFF.env\r\nnotes\r\n",
    "api/.env": "secret",
    ".env.other": "other",
  });
  project.write("notes", "not ignored");
  const { folder } = await attempt(task("a"), {});
  expect([folder.read("api/.env"), folder.has(".env.other"), folder.has("notes"), kept.has("a.ignored")]).toEqual([
    "secret",
    false,
    false,
    false,
  ]);
  expect(await workspace.withScratch(base, async ({ environment }) => environment.SQUAD_ROOT)).toBe(project.root);
});

test("a slot is the lowest number that no live process holds", () => {
  const { root } = tempProject({ [`1.${ownIdentity().replace(/\w+$/, "earlier")}.gone`]: "" }, { git: false });
  const [first, second] = [takeSlot(root), takeSlot(root)];
  first.release();
  expect([first.number, second.number, takeSlot(root).number, takeSlot(root).number]).toEqual([1, 2, 1, 3]);
});

test("install inputs are names anywhere, or paths from the project", () => {
  const paths = [
    "a/deps.txt",
    "web/patches/x.patch",
    "patches/x.patch",
    "web/conf/a.toml",
    "tools.lock",
    "package.json",
  ];
  expect(paths.filter(installInputMatcher("web/", ["deps.*", "patches", "conf/*.toml", "../tools.lock"]))).toEqual([
    "a/deps.txt",
    "web/patches/x.patch",
    "web/conf/a.toml",
    "tools.lock",
  ]);
  expect(paths.filter(installInputMatcher(""))).toEqual(["package.json"]);
  expect(missingInstallHint(tempProject({ "uv.lock": "" }).root)).toContain('"install": "uv sync --frozen"');
});

test.each(["fails", "is stopped"])(
  "a task whose setup %s can go on in another worktree, and the first takes nothing back",
  async (how) => {
    const stopping = new AbortController();
    const { workspace, base, task, attempt, filesOf } = await tempWorkspace(
      {},
      { setup: "case $PWD in *ada) echo no; exit 1;; esac" },
    );
    const watch = { signal: stopping.signal, onOutput: () => how === "is stopped" && stopping.abort() };
    const began = await workspace
      .agent("ada")
      .begin(task("a"), [base], watch)
      .catch(() => null);
    expect(began).toEqual(
      how === "fails" ? expect.objectContaining({ setupFailure: expect.objectContaining({ step: "setup" }) }) : null,
    );
    await attempt(task("a"), { a: "a" }, { agent: "bo" });
    await workspace.close();
    expect(filesOf("squad/r--a")).toEqual(["README.md", "a"]);
  },
);

test("an included folder keeps its links, and is copied once", async () => {
  const { project, task, attempt } = await tempWorkspace({
    ".gitignore": "tools\n",
    ".worktreeinclude": "tools/\n",
    "tools/real": "1",
  });
  symlinkSync("real", project.path("tools/link"));
  await attempt(task("a"), {});
  project.write("tools/real", "2");
  const { folder } = await attempt(task("b"), {});
  expect([readlinkSync(folder.path("tools/link")), folder.read("tools/real")]).toEqual(["real", "1"]);
});

test("a worker's edit to what install made lasts for its task only, and a cache costs no install", async () => {
  const { project, task, attempt, kept } = await tempWorkspace(
    { ".gitignore": "deps\n" },
    {
      install: `${count("install")}; test -d deps || { mkdir -p deps/.cache; echo 1 > deps/lib; echo 1 > deps/.cache/x; }`,
    },
  );
  const { notes } = await attempt(task("a"), { "deps/lib": "patched" });
  expect([notes, kept.read("a.ignored/deps/lib")]).toEqual([
    [expect.stringContaining("Install made deps/lib")],
    "patched",
  ]);
  expect((await attempt(task("a"), {})).folder.read("deps/lib")).toBe("patched");
  expect((await attempt(task("b"), { "deps/.cache/x": "warm" })).folder.read("deps/lib")).toBe("1\n");
  await attempt(task("c"), (folder) => folder.remove("deps/lib"));
  expect((await attempt(task("d"), {})).folder.read("deps/lib")).toBe("1\n");
  expect(project.read("../r--agent-ada")).toBe("install\n".repeat(3));
});

const list = "# Secrets\r\n*.env \r\n!old.env\r\n/conf/é.json\r\n";
test.each([
  ["UTF-16", Buffer.from(`\uFEFF${list}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${list}`, "utf16le").swap16()],
  ["UTF-8 with CR alone", Buffer.from(list.replaceAll("\n", ""))],
])("a .worktreeinclude in %s is read, also in a project below the top", async (_, bytes) => {
  const names = ["a.env", "web/a.env", "web/api/b.env", "web/old.env", "web/conf/é.json", "web/api/conf/é.json"];
  const project = tempProject({ "web/.worktreeinclude": bytes, ".gitignore": "*.env\n*.json\n" });
  for (const name of names) project.write(name, "x");
  const repository = (await findRepository(project.path("web"))) as Repository;
  expect(await readIncluded(repository, project.root)).toEqual(["web/a.env", "web/api/b.env", "web/conf/é.json"]);
});

test("a search path that leads into the checkout leads into the worktree first", () => {
  const [checkout, top, other] = [resolve("/app"), resolve("/tree"), resolve("/app-2")];
  const given = {
    PYTHONPATH: [other, join(checkout, "src"), "lib"].join(delimiter),
    NODE_PATH: checkout,
    DATA: checkout,
  };
  expect(searchingWorktree(given, checkout, top)).toEqual({
    PYTHONPATH: [other, join(top, "src"), join(checkout, "src"), "lib"].join(delimiter),
    NODE_PATH: [top, checkout].join(delimiter),
    DATA: checkout,
  });
});

test("what one verify changes in install's files is not there for the next, and a rebuild costs no install", async () => {
  const { project, queue, base } = await tempWorkspace(
    { ".gitignore": "deps\ndist\n" },
    { install: `${count("install")}; mkdir -p deps dist; echo 1 > deps/lib; echo 1 > dist/app` },
  );
  const verify = (command: string) => queue.verify({ tip: base, commit: base, tasks: [], command });
  for (const ending of ["false", "true"]) {
    await verify(`echo patched > deps/lib; ${ending}`);
    expect(await verify("grep -qx 1 deps/lib && echo rebuilt > dist/app")).toBeNull();
  }
  expect(project.read("../r--queue")).toBe("install\n".repeat(3));
});

test("a verify that passes after rewriting tracked files is named once, and setup's changes are not", async () => {
  const { workspace, queue, base, warnings } = await tempWorkspace({ stamped: "" }, { setup: "echo 1 > stamped" });
  for (const _ of [1, 2]) await queue.verify({ tip: base, commit: base, tasks: [], command: "echo tidy > README.md" });
  await workspace.close();
  expect(warnings).toEqual([expect.stringContaining("changed README.md as it passed")]);
});

test("a worker's edit to a file that setup made is named", async () => {
  const { task, attempt, kept } = await tempWorkspace({}, { setup: "echo 1 > schema.ts" });
  const { notes } = await attempt(task("a"), { "schema.ts": "by hand" });
  expect([notes, kept.read("a.ignored/schema.ts")]).toEqual([
    [expect.stringContaining("Setup made schema.ts")],
    "by hand",
  ]);
});
