import { chmodSync } from "node:fs";
import { PassThrough } from "node:stream";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { isRunning, tempProject } from "#testing";
import { startTeam } from "../src/index.ts";
import { modelFault } from "../src/sdk/faults.ts";
import { findGitHubToken } from "../src/sdk/login.ts";
import { RuntimeProcess } from "../src/sdk/runtime-process.ts";
import { call, KEY, ownTeam, pause, sharedTeam, shell } from "./support.ts";

const fault = (t) =>
  t
    .of("error")
    .map(({ code, message }) => `${code}: ${message}`)
    .join("\n");
const sleeper = (file, more) => shell(`echo $$ $PPID > ${file}; exec sleep 600`, more);
async function pidsIn(project, file) {
  await expect.poll(() => project.has(file) && project.read(file), { timeout: 60_000 }).toMatch(/\n/);
  return project.read(file).trim().split(" ").map(Number);
}

describe("in one runtime", () => {
  const t = sharedTeam({
    config: { coordinator: { maxSteps: 8 } },
    options: { allowShell: true },
  });

  test("a refused key names the setting, and the next turn gets its own answer", async () => {
    for (const round of [1, 2, 3]) {
      expect(await t.ask("@dev go", () => ({ status: 403, text: `bad key ${KEY}` }))).toMatchObject({
        status: "failed",
      });
      expect(fault(t)).toMatch(/^authentication: .*HTTP 403.*provider\.apiKey/);
      expect(JSON.stringify(t.events)).not.toMatch(new RegExp(`COPILOT_|${KEY}`));
      expect(await t.ask("@dev go", { dev: [{ text: `answer ${round}` }] })).toMatchObject({
        status: "completed",
        text: `answer ${round}`,
      });
    }
  });

  test("429 and an unknown model give the cause and the fix", async () => {
    await t.ask("@dev go", () => ({ status: 429, headers: { "retry-after": "3600" } }));
    expect(fault(t)).toMatch(/^rate-limit: .*HTTP 429.*maxParallel/);
    await t.ask("@dev go", () => ({ status: 404 }));
    expect(fault(t)).toMatch(/^provider: .*HTTP 404.*"dev".*baseUrl/);
  });

  test("a cut stream that is tried again keeps nothing of the first attempt", async () => {
    const answer = await t.ask("@dev go", { dev: [{ text: "half an ", cut: true }, { text: "a whole answer" }] });
    const [{ messageId }] = t.of("message");
    expect(answer.text).toBe("a whole answer");
    expect(
      t
        .of("delta")
        .filter((delta) => delta.messageId === messageId)
        .map(({ text }) => text)
        .join(""),
    ).toBe("a whole answer");
    expect(t.of("warning")[0].message).toContain("Trying again");
  });

  test("an endless tool loop is stopped", async () => {
    await t.ask("@dev go", () => call("glob", { pattern: "*" }));
    expect(fault(t)).toMatch(/^step-limit: .*8 model calls.*maxSteps/);
    expect(t.of("tool").filter(({ status }) => status === "done")).toHaveLength(8);
  });

  test("a delegation that fails is told to the coordinator, and fails the request", async () => {
    const answer = await t.ask("go", {
      boss: [call("delegate", { agent: "dev", task: "go" })],
      dev: [{ status: 400, text: "NO-TOOLS" }],
    });
    expect(t.results("boss")[0]).toMatch(/dev failed.*NO-TOOLS/);
    expect(answer).toMatchObject({ status: "failed", text: "boss is done" });
  });

  test("stopping reaches a delegated agent's command", async () => {
    const stop = new AbortController();
    const asked = t.ask(
      "go",
      { boss: [call("delegate", { agent: "dev", task: "go" })], dev: [sleeper("stopped.pid")] },
      stop.signal,
    );
    const [command] = await pidsIn(t.project, "stopped.pid");
    stop.abort();
    expect([(await asked).status, fault(t)]).toEqual(["stopped", ""]);
    await expect.poll(() => isRunning(command), { timeout: 10_000 }).toBe(false);
  });

  test("stopping at any moment leaves the session usable", async () => {
    for (const delay of [0, 1, 2, 3, 5, 10, 30]) {
      const stop = new AbortController();
      const asked = t.ask("@dev go", () => ({ hang: true }), stop.signal);
      await pause(delay);
      stop.abort();
      expect((await asked).status).toBe("stopped");
      expect(await t.ask("@dev go")).toMatchObject({ text: "dev is done" });
      expect(t.of("spawn")).toEqual([]);
    }
  });

  test("a killed runtime is noticed, leaves no command behind, and is replaced", async () => {
    const asked = t.ask("@dev BEFORE-THE-CRASH", { dev: [sleeper("crash.pid")] });
    const [command, runtime] = await pidsIn(t.project, "crash.pid");
    process.kill(runtime, "SIGKILL");
    expect((await asked).status).toBe("failed");
    expect(fault(t)).toMatch(/^runtime-lost: .*--resume/);
    await expect.poll(() => isRunning(command), { timeout: 10_000 }).toBe(false);
    expect(await t.ask("@dev go on")).toMatchObject({ status: "completed" });
    expect(t.model.seenBy("dev")).toMatch(/CHARTER-dev.*BEFORE-THE-CRASH/);
  });

  test("a runtime that died while idle is replaced without a failed turn", async () => {
    await t.ask("@dev go", { dev: [shell("echo $PPID > idle.pid")] });
    const [runtime] = await pidsIn(t.project, "idle.pid");
    process.kill(runtime, "SIGKILL");
    // Asked before the SDK has noticed, and given less time than an unanswered ping.
    expect(await t.ask("@dev go on", {}, AbortSignal.timeout(25_000))).toMatchObject({ status: "completed" });
  });

  test("with neither a login nor a provider, or with its key unset, nothing starts", async () => {
    const { common } = t;
    const noLogin = startTeam({ ...common, team: { ...common.team, provider: null }, env: { PATH: t.project.root } });
    await expect(noLogin).rejects.toMatchObject({
      code: "no-login",
      message: expect.stringMatching(/gh auth login[\s\S]*provider/),
    });
    await expect(startTeam({ ...common, env: {} })).rejects.toThrow("MODEL_KEY");
  });
});

describe("with a clock that the test moves", () => {
  const TIMEOUT = 100_000;
  const t = sharedTeam({ config: { coordinator: { responseTimeout: TIMEOUT } }, options: { allowShell: true } });
  const timers = new Map();
  let now = 0;
  /** Only the turn's own timer is held, so that a slow machine is never taken for a silent model. */
  beforeAll(() => {
    const [set, clear] = [setTimeout, clearTimeout];
    vi.stubGlobal("setTimeout", (run, delay, ...rest) => {
      if (delay !== TIMEOUT) return set(run, delay, ...rest);
      timers.set(run, now + delay);
      return run;
    });
    vi.stubGlobal("clearTimeout", (timer) => timers.delete(timer) || clear(timer));
    return () => void vi.unstubAllGlobals();
  });
  function pass(milliseconds) {
    now += milliseconds;
    for (const [run, due] of [...timers]) if (due <= now && timers.delete(run)) run();
  }
  const until = (isSo) => expect.poll(isSo, { timeout: 60_000 }).toBeTruthy();

  test("silence ends the turn, and the agent with it", async () => {
    let replyLate: (step: object) => void;
    const asked = t.ask("@dev go", () => new Promise((resolve) => (replyLate = resolve)));
    await until(() => replyLate);
    await until(() => pass(TIMEOUT) ?? fault(t));
    expect(await asked).toMatchObject({ status: "failed" });
    expect(fault(t)).toMatch(/^timeout: .*100 s.*responseTimeout/);
    replyLate(call("create", { path: "late.txt", file_text: "x" }));
    expect(await t.ask("@dev go")).toMatchObject({ status: "completed" });
    expect(t.project.has("late.txt")).toBe(false);
  });

  test("a slow stream is no silence", async () => {
    const passOnEachPiece = (event) => void (t.events.push(event) && event.type === "delta" && pass(TIMEOUT * 0.4));
    await t.restart({ onEvent: passOnEachPiece });
    const start = now;
    const answer = await t.ask("@dev go", { dev: [{ text: Array(10).fill("A line.\n"), pause: 20 }] });
    expect([answer.status, now - start > TIMEOUT]).toEqual(["completed", true]);
    await t.restart();
  });

  test("a slow tool and a slow delegation are no silence", async () => {
    const asked = t.ask("go", {
      boss: [call("delegate", { agent: "dev", task: "go" })],
      dev: [shell("echo $$ > slow.pid; until [ -e go ]; do sleep 0.05; done")],
    });
    await pidsIn(t.project, "slow.pid");
    pass(TIMEOUT * 2);
    t.project.write("go", "");
    expect([(await asked).status, fault(t)]).toEqual(["completed", ""]);
  });

  test("a command left in the background does not hold the turn for ever", async () => {
    const asked = t.ask("@dev go", { dev: [sleeper("server.pid", { mode: "async", initial_wait: 1 })] });
    const [command] = await pidsIn(t.project, "server.pid");
    await until(() => t.of("message").length > 0);
    // The runtime says that the model is idle just after its last message.
    await pause(1500);
    await until(() => pass(TIMEOUT) ?? t.of("done").length > 0);
    expect(await asked).toMatchObject({ status: "completed", text: "dev is done" });
    expect(t.of("warning")[0].message).toContain("background");
    await until(() => !isRunning(command));
    expect(await t.ask("@dev go on", { dev: [{ text: "own answer" }] })).toMatchObject({ text: "own answer" });
    expect(t.of("spawn")).toEqual([]);
  });
});

test("401, 5xx and a stream that is always cut each end in a message, after the runtime's retries", async () => {
  const failures = {
    dev: { status: 401 },
    rev: { status: 503, headers: { "retry-after": "1" } },
    ops: { text: "half", cut: true },
  };
  const t = await ownTeam({ config: { agents: { ops: { model: "ops" } } } });
  const delegations = [{ tools: Object.keys(failures).map((agent) => ["delegate", { agent, task: "go" }]) }];
  const answer = await t.ask("go", ({ model }) => failures[model] ?? delegations.shift() ?? { text: "All failed." });
  expect(answer.status).toBe("failed");
  expect(Object.fromEntries(t.of("error").map(({ agent, message }) => [agent, message]))).toEqual({
    dev: expect.stringMatching(/refused the key \(HTTP 401\)\. Check provider\.apiKey/),
    rev: expect.stringMatching(/failed \(HTTP 503\).*Try again later/),
    ops: expect.stringMatching(/gave no complete reply.*Check that it is running/),
  });
});

test("the SDK's private switch, which has no public twin, still keeps a write to a dead runtime from throwing", async () => {
  const project = tempProject({}, { git: false });
  const env = project.environment({ COPILOT_OFFLINE: "true" });
  const runtime = new RuntimeProcess({ root: project.root, dataFolder: project.path("data"), env });
  onTestFinished(() => runtime.kill());
  const writer = Reflect.get(await runtime.client, "messageWriter");
  // Another of its kind, because the SDK sets the switch itself once it has seen its own runtime exit.
  const toDeadPipe = new writer.constructor(new PassThrough().destroy());
  await expect(toDeadPipe.write({})).rejects.toThrow();
  toDeadPipe.suppressWriteErrors = writer.suppressWriteErrors;
  await expect(toDeadPipe.write({})).resolves.toBeUndefined();
});

test("a login is taken from the environment, else from gh", async () => {
  const { root } = tempProject({ gh: '#!/bin/sh\necho "from gh $*"' }, { git: false });
  chmodSync(`${root}/gh`, 0o755);
  expect(await findGitHubToken({ PATH: root, GH_TOKEN: " ", GITHUB_TOKEN: "from-env" })).toBe("from-env");
  expect(await findGitHubToken({ PATH: root })).toBe("from gh auth token");
});

test("a classic token is passed over, also where gh would give it back", async () => {
  const { root } = tempProject({ gh: '#!/bin/sh\necho "${GITHUB_TOKEN:-$STORED}"' }, { git: false });
  chmodSync(`${root}/gh`, 0o755);
  const env = { PATH: root, GITHUB_TOKEN: "ghp_classic" };
  expect(await findGitHubToken({ ...env, COPILOT_GITHUB_TOKEN: "ghp_too", GH_TOKEN: "gho_fine" })).toBe("gho_fine");
  expect(await findGitHubToken({ ...env, STORED: "gho_stored" })).toBe("gho_stored");
  for (const only of [env, { PATH: root, STORED: "ghp_stored" }])
    await expect(findGitHubToken(only)).rejects.toThrow("classic GitHub token");
});

test("a refused Copilot login says how to renew it", () => {
  expect(modelFault({ statusCode: 401, message: "" }, { provider: null, model: null }).message).toMatch(
    /GitHub Copilot refused the login.*gh auth login/,
  );
});
