import { readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { openSpecs } from "@squad/hygiene";
import { openTeamStore } from "@squad/registry";
import { describe, expect, onTestFinished, test } from "vitest";
import type { TestProject } from "#testing";
import { openServer } from "../../packages/registry/src/server/open-server.ts";
import { openSqlite } from "../../packages/registry/src/sql/sqlite.ts";
import { TEAM_FORMAT } from "../../packages/registry/src/team/team-schema.ts";
import { Lockouts } from "../../packages/runtime/src/guards/lockouts.ts";
import { SavedSessions } from "../../packages/runtime/src/records/saved-sessions.ts";
import { needs, SERVERS, tempDatabase } from "../support/databases.ts";
import { wordsOf } from "./run.ts";
import { openSample, pathsIn, SAMPLES } from "./sample.ts";
import { writeSample } from "./write-sample.ts";

const NAMES = readdirSync(SAMPLES).filter((name) => !name.startsWith("."));
const RESUME = 'team run specs/timers/tasks.md --resume --agents ada --exec "echo rung > bell"';
const ANSWER = 'team run specs/sounds/tasks.md --resume --agents ada --exec "grep LOUDER >> sound"';
const RECOVER = 'team run specs/units/tasks.md --resume --agents bo --exec "echo litres >> units"';
const RUN_DRAFT = 'team run specs/lists --agents ada --exec "mkdir src; touch src/list.js"';

if (process.env.SQUAD_NEW_SAMPLE)
  test("a new sample is written", () => writeSample(process.env.SQUAD_NEW_SAMPLE), 600_000);

describe.each(NAMES)("the sample %s", (name) => {
  test("gives every answer that it gave when it was written, with no warning", () => {
    const { project, answers } = openSample(name);
    for (const [line, answer] of Object.entries(answers)) {
      const { stdout, stderr } = project.run([...wordsOf(line), "--json"]);
      expect(stderr, line).toBe("");
      expect(JSON.parse(stdout), line).toMatchObject(answer);
    }
  });

  test("has the same config in TypeScript", () => {
    const { project, answers } = openSample(name);
    project.remove(".squad/squad.config.json");
    renameSync(project.path("squad.config.ts"), project.path(".squad/squad.config.ts"));
    const expected = JSON.stringify(answers["config show"]).replaceAll("squad.config.json", "squad.config.ts");
    expect(project.json(["config", "show"])).toMatchObject(JSON.parse(expected));
  });

  test("keeps a task linked to the copy that was kept, and has each operation undone", () => {
    const { project, answers } = openSample(name);
    expect(project.json(["spec", "show", "specs/active/login.md"]).linkedTasks).toEqual(["check"]);
    expect(undo(project, answers, "spec duplicates").restored.sort()).toEqual([
      "README.md",
      "specs/reference/login.md",
    ]);
    expect(project.read("specs/reference/login.md")).toBe(project.read("specs/active/login.md"));
    expect(project.read("README.md")).toContain("specs/reference/login.md");
    expect(undo(project, answers, "start").removed).toEqual(["timer.js"]);
  });

  test("has its run resumed on the same branch", () => {
    const { project } = openSample(name);
    expect(project.json(wordsOf(RESUME)).branch).toBe("squad/timers");
    expect(project.git("show", "squad/timers:bell", "squad/timers:count")).toBe("rung\n1\n1\n");
  });

  test("still knows its conversations, its lockouts and who wrote each file", async () => {
    const state = openSample(name).project.path(".squad/.state");
    const sessions = new SavedSessions(state);
    expect(new Set([null, "dev", "rev"].map((agent) => sessions.earlierId(agent)).filter(Boolean)).size).toBe(3);
    const lockouts = new Lockouts(state);
    const lockout = { path: "timer.js", author: "dev", reviewer: "rev", reason: "It has no test." };
    expect(lockouts.list()).toMatchObject([lockout]);
    expect(await lockouts.reject({ ...lockout, author: undefined, paths: ["timer.js"] })).toMatchObject([lockout]);
  });

  test("has a workflow that counts as unedited", () => {
    const { files } = openSample(name).project.json(["upgrade"]);
    const { status } = files.find(({ path }) => path.startsWith(".github/workflows/"));
    expect(status).toMatch(/^(current|outdated)$/);
  });
});

describe.each(NAMES.slice(1))("the sample %s", (name) => {
  test("has its tidy-up undone, and its cleaned run brought back", async () => {
    const { project, answers } = openSample(name);
    undo(project, answers, "tidy");
    expect(project.read("specs/labels/tasks.md")).toContain("Print them");
    const specs = await openSpecs({ root: project.root });
    await expect(specs.undo(operationOf(answers, "team clean").operation)).rejects.toThrow("squad undo");
    await specs.close();
    undo(project, answers, "team clean");
    expect(project.read(".git/squad/runs/menus/1-t001.prompt.md")).toContain("menu");
    expect(project.git("show", "squad/menus:menu")).toBe("soup\n");
  });

  test("has its question answered", () => {
    const { project } = openSample(name);
    project.run(wordsOf("team tell T001 LOUDER --run sounds"));
    project.run(wordsOf(ANSWER));
    expect(project.git("show", "squad/sounds:sound")).toMatch(/^soft\n.*LOUDER/);
  });

  test("has its killed run resumed, with the work that was not committed", () => {
    const { project } = openSample(name);
    project.run(wordsOf(RECOVER));
    expect(project.git("show", "squad/units:units")).toBe("grams\nlitres\n");
    expect(project.git("worktree", "list").match(/.+/g)).toHaveLength(1);
  });

  test("has its draft run, though that is not committed", () => {
    const { project } = openSample(name);
    const { branch } = project.json(wordsOf(RUN_DRAFT));
    expect(project.git("show", `${branch}:specs/lists/tasks.md`)).toContain("[x] T1");
  });
});

describe.each(SERVERS)("the tasks of 0.1.0, in format 1 on %s", (kind) => {
  needs(kind);

  test("give the same answers, and their run is resumed", async () => {
    const { project, answers } = openSample("0.1.0");
    const env = { SQUAD_REGISTRY_URL: await tempDatabase(kind) };
    const first = { ...TEAM_FORMAT, migrations: TEAM_FORMAT.migrations.slice(0, 1) };
    const { db: local } = await openSqlite(project.path(".git/squad/team.db"), first);
    const { db: server } = await openServer(env.SQUAD_REGISTRY_URL, first);
    for (const { name } of await local.introspection.getTables())
      for (const row of await local.selectFrom(name).selectAll().execute())
        await server
          .insertInto(name)
          .values({ ...row, project: "larder" })
          .execute();
    await Promise.all([local.destroy(), server.destroy()]);
    project.remove(".git/squad/team.db");

    for (const line of ["task export", "task show form", "agent list", "team score"])
      expect(project.json(wordsOf(line), { env }), line).toMatchObject(answers[line]);
    project.run(wordsOf(RESUME), { env });
    expect(project.git("show", "squad/timers:bell", "squad/timers:count")).toBe("rung\n1\n1\n");
  });
});

describe("a newer version is refused and left alone", () => {
  const rejection = { paths: ["timer.js"], reviewer: "rev", reason: "No." };

  test.each([
    ["squad.config.json", "config show"],
    ["specs.db", "spec scan"],
    ["team.db", "task add More"],
    ["operation.json", "undo"],
    ["redirects.json", "spec cleanup --older-than 1s --apply"],
    ["run.json", RESUME],
    ["metrics.json", "usage"],
    ["orchestration.log", "log"],
  ])("%s", (file, line) => {
    const { project, expectUntouched } = withNewer(file);
    expect(project.run(wordsOf(line), { status: 2 }).stderr).toMatch(/newer Squad|Upgrade Squad/);
    expectUntouched();
  });

  test.each([
    [/worktrees\/[^.]+\.json$/, RECOVER],
    [/drafts\/\w+\.json$/, RUN_DRAFT],
  ])("%s", (file, line) => {
    const { project, expectUntouched } = withNewer(file, NAMES.at(-1));
    const worktrees = project.git("worktree", "list");
    expect(project.run(wordsOf(line), { status: 2 }).stderr).toContain("Upgrade Squad");
    expectUntouched();
    if (line === RECOVER) expect(project.git("worktree", "list")).toBe(worktrees);
  });

  test("the parcel of team clean", () => {
    const { project, answers } = openSample(NAMES.at(-1));
    const { operation } = operationOf(answers, "team clean");
    const path = pathsIn(project.root).find((path) => path.endsWith(`${operation}/payload.json`));
    project.write(path, JSON.stringify({ ...JSON.parse(project.read(path)), version: 999 }));
    const before = project.snapshot(dirname(path));
    expect(project.run(["undo", operation], { status: 2 }).stderr).toContain("Upgrade Squad");
    expect(project.snapshot(dirname(path))).toEqual(before);
  });

  test("a run's events", async () => {
    const { project } = openSample(NAMES.at(-1));
    const store = await openTeamStore({ file: project.path(".git/squad/team.db") });
    onTestFinished(() => store.close());
    await store.write(({ runs }) => runs.append("sounds", [{ type: "started", version: 999 }]));
    const events = () => store.read(({ runs }) => runs.events("sounds"));
    const before = await events();
    for (const line of [ANSWER, "team tell T001 LOUDER --run sounds"])
      expect(project.run(wordsOf(line), { status: 2 }).stderr).toContain("Upgrade Squad");
    expect(await events()).toEqual(before);
  });

  test.each([
    ["sessions.json", async (state: string) => new SavedSessions(state)],
    ["lockouts.json", (state: string) => new Lockouts(state).reject(rejection)],
    ["authors.json", (state: string) => new Lockouts(state).reject(rejection)],
  ])("%s", async (file, use) => {
    const { project, expectUntouched } = withNewer(file);
    await expect(use(project.path(".squad/.state"))).rejects.toThrow("newer Squad");
    expectUntouched();
  });
});

function operationOf(answers, label: string) {
  return answers["trash list"].operations.find((each) => each.label.includes(label));
}

function undo(project: TestProject, answers, label: string) {
  return project.json(["undo", operationOf(answers, label).operation]);
}

function withNewer(file: string | RegExp, sample = NAMES[0]) {
  const { project } = openSample(sample);
  const path = pathsIn(project.root).findLast((path) => path.match(typeof file === "string" ? `/${file}$` : file));
  let bytes = readFileSync(project.path(path));
  // Where SQLite's header holds `user_version`.
  if (path.endsWith(".db")) bytes.writeUInt32BE(999, 60);
  else bytes = Buffer.from(bytes.toString().replace(/"version": ?\d+/, '"version":999'));
  project.write(path, bytes);
  return { project, expectUntouched: () => expect(readFileSync(project.path(path)).equals(bytes)).toBe(true) };
}
