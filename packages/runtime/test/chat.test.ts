import { describe, expect, onTestFinished, test } from "vitest";
import { startWorker } from "../src/index.ts";
import { call, KEY, ownTeam, pause, sharedTeam, shell } from "./support.ts";

const until = (isSo) => expect.poll(isSo, { timeout: 60_000 }).toBeTruthy();
const hang = { hang: true };

describe("in one chat", () => {
  const t = sharedTeam({ config: { coordinator: { maxParallel: 1 } }, options: { allowShell: true } });
  const asked = (model, text) => until(() => t.model.seenBy(model).includes(text));

  test("a correction cuts off the model's reply, and the request goes on with it", async () => {
    expect(t.team.correct("too early")).toEqual([]);
    const answer = t.ask("@dev FIRST", { dev: [hang, hang, { text: "corrected" }] });
    await asked("dev", "FIRST");
    expect(t.team.correct("@rev not at work")).toEqual([]);
    expect(t.team.correct("USE-TABS")).toEqual(["dev"]);
    await asked("dev", "USE-TABS");
    t.team.correct("@dev AND-UTC");
    expect(await answer).toMatchObject({ status: "completed", text: "corrected" });
    expect(t.model.seenBy("dev")).toMatch(/FIRST.*USE-TABS.*AND-UTC/);
    expect([t.of("done").length, t.of("warning")]).toEqual([1, []]);
  });

  test("a correction reaches the model while a command still runs", async () => {
    const answer = t.ask("@dev go", { dev: [shell("touch begun; until [ -e go ]; do sleep 0.05; done; echo ENDED")] });
    await until(() => t.project.has("begun"));
    t.team.correct("DURING-COMMAND");
    await asked("dev", "DURING-COMMAND");
    t.project.write("go", "");
    expect((await answer).status).toBe("completed");
    expect(t.of("tool").flatMap(({ output }) => output || [])).toEqual(["ENDED"]);
  });

  test("a correction reaches the agent at work, the one that waits its turn, and the coordinator", async () => {
    const tools = ["dev", "rev"].map((agent) => ["delegate", { agent, task: "DELEGATED" }]);
    const answer = t.ask("go", { boss: [{ tools }], dev: [hang] });
    await asked("dev", "DELEGATED");
    await until(() => t.of("tool").length === 2);
    await pause(300);
    expect(t.team.correct("FOR-ALL")).toEqual(["dev", "coordinator"]);
    expect((await answer).status).toBe("completed");
    for (const model of ["dev", "rev", "boss"]) expect(t.model.seenBy(model)).toContain("FOR-ALL");
  });

  test("a correction at any moment is either refused or read before the answer", async () => {
    for (const delay of [0, 1, 3, 6, 10, 15, 20, 30, 45, 70]) {
      const word = `AT-${delay}-MS`;
      const answer = t.ask("@dev go", ({ messages }) => ({
        text: JSON.stringify(messages).includes(word) ? "read" : "unread",
      }));
      await pause(delay);
      const isTaken = t.team.correct(word).length > 0;
      expect(await answer, word).toMatchObject({ status: "completed", text: isTaken ? "read" : "unread" });
    }
  });

  test("a stop just after a correction leaves the session usable", async () => {
    const stop = new AbortController();
    const answer = t.ask("@dev TO-STOP", () => hang, stop.signal);
    await asked("dev", "TO-STOP");
    t.team.correct("never mind");
    stop.abort();
    expect((await answer).status).toBe("stopped");
    expect(await t.ask("@dev go")).toMatchObject({ status: "completed", text: "dev is done" });
  });

  test("an edit's diff and a command's output are told, masked, and kept out of the log", async () => {
    t.project.write("a.txt", `one\n${KEY}\n`);
    await t.ask("@dev go", {
      dev: [
        call("edit", { path: "a.txt", old_str: "one", new_str: "two" }),
        call("create", { path: "new/b.txt", file_text: "FILE-TEXT\n" }),
        shell("cat a.txt; exit 3"),
      ],
    });
    expect(t.of("tool").filter(({ status }) => status === "done")).toMatchObject([
      { diff: expect.stringMatching(/^--- a\/a.txt\n\+\+\+ b\/a.txt\n@@.*\n-one\n\+two\n \[squad-masked:secret\]/) },
      { diff: expect.stringMatching(/^--- \/dev\/null\n\+\+\+ b\/new\/b.txt\n@@.*\n\+FILE-TEXT/) },
      { output: "two\n[squad-masked:secret]", exitCode: 3 },
    ]);
    expect(t.project.read(".squad/.state/orchestration.log")).not.toContain("FILE-TEXT");
  });

  test("a very long output is told by its end", async () => {
    await t.ask("@dev go", { dev: [shell("seq 100000; echo FAILED; exit 1")] });
    const { output, exitCode } = t.of("tool").at(-1);
    expect([output.slice(-19), exitCode]).toEqual(["99999\n100000\nFAILED", 1]);
  });

  test("after clear, no one knows the conversation, also when it is resumed", async () => {
    await t.ask("@rev TO-FORGET");
    await t.ask("@dev TO-FORGET");
    await t.team.clear();
    await t.ask("@dev go");
    expect(t.model.seenBy("dev")).toContain("CHARTER-dev");
    await t.restart({ resume: true });
    await t.ask("@rev go");
    expect(t.model.seenBy("dev") + t.model.seenBy("rev")).not.toContain("TO-FORGET");
  });
});

test("a patch's diff has each file, and no line that they lack", async () => {
  const t = await ownTeam({ config: { agents: { dev: { model: "gpt-5.2-codex" } } }, files: { "old.js": "x\n" } });
  const patch = "*** Begin Patch\n*** Delete File: old.js\n*** Add File: new.js\n+y\n*** End Patch";
  await t.ask("@dev go", { "gpt-5.2-codex": [call("apply_patch", patch)] });
  expect(
    t
      .of("tool")
      .at(-1)
      .diff.replace(/@@.*\n/g, ""),
  ).toBe("--- a/old.js\n+++ /dev/null\n-x\n--- /dev/null\n+++ b/new.js\n+y");
});

test("a worker tells its activity, goes on in its session, and reports a usage limit", async () => {
  const t = await ownTeam();
  const worker = await startWorker(t.common);
  onTestFinished(() => worker.close());
  const [activities, sessions] = [[], []];
  const work = (prompt, more = {}) =>
    worker.work({
      ...{ agent: "dev", folder: t.project.root, prompt, signal: new AbortController().signal, ...more },
      onOutput: () => {},
      onActivity: (activity) => activities.push(activity),
      onSession: (id) => sessions.push(id),
    });
  const steps = [call("glob", { pattern: "*" }), { text: "QUESTION: which\none?" }];
  t.model.reply = () => steps.shift() ?? { status: 429, headers: { "retry-after": "3600" } };
  expect(await work("FIRST-ATTEMPT")).toMatchObject({ ok: true, answer: "QUESTION: which\none?" });
  expect(activities).toEqual([
    { kind: "tool", text: "glob *" },
    { kind: "message", text: "QUESTION: which one?" },
  ]);
  expect(await work("again", { session: sessions[0] })).toMatchObject({ ok: false, limit: { resetAt: null } });
  expect(t.model.seenBy("dev")).toMatch(/CHARTER-dev.*FIRST-ATTEMPT.*again/);
  expect(sessions[1]).toBe(sessions[0]);
});
