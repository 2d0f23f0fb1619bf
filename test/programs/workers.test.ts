import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { programsOnPath } from "@squad/programs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { story } from "../../packages/programs/test/story.ts";
import { NAMES, tempFolder, withScript, work } from "../../packages/programs/test/support.ts";
import { record, recorder } from "./record.ts";
import { inTurn, startModel } from "./scripted-model.mjs";
import { pointAt } from "./settings.mjs";

async function setUp(program: string) {
  const base = tempFolder();
  const folder = join(base, "project");
  mkdirSync(folder);
  execFileSync("git", ["init", "-q"], { cwd: folder });
  let script = inTurn({ say: "Done." });
  const model = await startModel((request) => script(request));
  onTestFinished(() => model.close());
  const environment = pointAt(model.url, join(base, "home"));
  const attempt = (options: object, assignment: object, ...steps: object[]) => {
    script = inTurn(...steps);
    return work({ program, ...options }, { folder, environment, ...assignment });
  };
  const put = (file: string, text: string) => writeFileSync(join(folder, file), text);
  return { base, folder, model, environment, attempt, put, has: (file: string) => existsSync(join(folder, file)) };
}

/** The processes that work in a folder. */
function processesIn(folder: string) {
  return readdirSync("/proc").filter((id) => {
    try {
      return readlinkSync(`/proc/${id}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}

describe.each(NAMES)("%s", (program) => {
  test("works, asks, goes on, meets a limit, loses its session and is refused", async () => {
    const { base, folder, model, attempt, put, has, ...rest } = await setUp(program);
    put("verify.sh", "echo 2 tests fail; exit 1\n");
    const { path } = programsOnPath().find(({ name }) => name === program);
    const { bin, environment } = withScript(program, recorder(path), rest.environment);
    await story(program, (session, ...steps) =>
      attempt({ verify: "sh verify.sh" }, { session, environment }, ...steps),
    );
    expect(has("src/new/hello.txt")).toBe(true);
    expect(JSON.stringify(model.requests[5].body)).toContain("Which language?");
    if (process.env.SQUAD_RECORD) record(program, bin, { base, folder, url: model.url });
  });

  test("may run the verify command, and others only with allowShell", async () => {
    const { base, attempt, put, has } = await setUp(program);
    for (const name of ["lint", "unit", "other"]) put(`${name}.sh`, `touch ${name}.ran\n`);
    put("package.json", JSON.stringify({ scripts: { test: "touch npm.ran", other: "touch npm-other.ran" } }));
    put("outside.sh", `touch ${base}/outside.ran\n`);
    const odd = `node -e "fs.writeFileSync('odd.ran', 'a; b')"`;
    const verify = `sh lint.sh && CI=1 sh unit.sh 2>&1 && npm test && ${odd}`;
    const commands = [
      "sh lint.sh 2>&1 && sh lint.sh",
      "CI=1 sh unit.sh",
      "npm test -- a",
      odd,
      "bash other.sh",
      "npm run other",
      "bash outside.sh",
    ];
    const { log } = await attempt({ verify }, {}, ...commands.map((shell) => ({ shell })), { say: "Done." });
    const ran = ["lint", "unit", "npm", "odd", "other", "npm-other", "../outside"].filter((name) => has(`${name}.ran`));
    // Codex runs any command, in a sandbox.
    expect(ran, log).toEqual(["lint", "unit", "npm", "odd", ...(program === "codex" ? ["other", "npm-other"] : [])]);

    const free = await attempt(
      { allowShell: true },
      {},
      { shell: "A=1 bash $(echo outside.sh) > out.txt" },
      { say: "Done." },
    );
    expect([has("../outside.ran"), has("out.txt")], free.log).toEqual([true, true]);
  });

  test("gives its model a long prompt as it is, whatever signs it holds", async () => {
    const { model, attempt, put } = await setUp(program);
    put("notes.txt", "");
    const lines = [
      "# Task T1: Use @scope/missing and @notes.txt",
      "/help",
      "!ls $(pwd) 長 a\\@b @ c",
      "filler ".repeat(20_000),
      "The end.",
    ];
    const { ok, log } = await attempt({}, { prompt: lines.join("\n") }, { say: "Done." });
    expect(ok, log).toBe(true);
    const sent = model.requests[0].prompts.join("\n");
    expect(
      lines.filter((line) => !sent.includes(line)).map((line) => line.slice(0, 50)),
      sent.slice(-300),
    ).toEqual([]);
  });

  test("can remove a file, and leave a decision", async () => {
    const { folder, attempt, put, has } = await setUp(program);
    put("old.txt", "");
    execFileSync("git", ["add", "."], { cwd: folder });
    const note = ".squad/decisions/inbox/ada.md";
    const remove = program === "gemini" ? "git rm -f old.txt" : "rm old.txt";
    const { log } = await attempt(
      {},
      {},
      { shell: remove },
      { shell: "mkdir -p .squad/decisions/inbox" },
      { write: note },
      { say: "Done." },
    );
    expect([has("old.txt"), has(note)], log).toEqual([false, true]);
  });

  test("stopped in a command, it leaves nothing running, and goes on in its session with its own model", async () => {
    const { folder, model, attempt, put, has } = await setUp(program);
    put("slow.sh", "touch started; sleep 600\n");
    const stop = new AbortController();
    const options = { verify: "sh slow.sh", agents: { Ada: { model: "gemini-2.5-flash-lite" } } };
    const working = attempt(
      options,
      { signal: stop.signal, prompt: "First prompt." },
      { shell: "sh slow.sh" },
      { hang: true },
    );
    await vi.waitFor(() => expect(has("started")).toBe(true), { timeout: 60_000 });
    stop.abort();
    const stopped = await working;
    expect(stopped).toMatchObject({ ok: false, message: expect.stringContaining("was stopped") });
    expect(processesIn(folder)).toEqual([]);

    const next = await attempt(options, { session: stopped.session }, { say: "Done." });
    expect(next.ok).toBe(true);
    expect(model.requests.at(-1).prompts.join(), next.log).toContain("First prompt.");
    expect(model.requests.at(-1).model).toContain("flash-lite");
    // Gemini CLI gives no usage for an attempt that is stopped.
    expect((stopped.usage?.inputTokens ?? 0) + next.usage.inputTokens).toBe(program === "gemini" ? 100 : 200);
    if (program === "claude")
      expect(next.usage.costUsd).toBeCloseTo(2 * (await attempt(options, {}, { say: "Done." })).usage.costUsd, 6);
  });
});
