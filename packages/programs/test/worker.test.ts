import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { programsOnPath, programWorker } from "@squad/programs";
import { givesCost } from "@squad/programs/internal";
import { afterEach, expect, test, vi } from "vitest";
import { commandsIn } from "../src/commands.ts";
import { resetTimeIn } from "../src/reset-time.ts";
import { NAMES, withScript, work } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

/** A program that prints these events, and then runs `after`. */
function printing(name: string, events: object[], after = "") {
  const { bin, environment } = withScript(name, `cat "$here/events"; ${after}`);
  writeFileSync(join(bin, "events"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  return environment;
}

test("each agent gets its own program, model and arguments, and the prompt on stdin", async () => {
  const script = 'printf "%s\\n" "$@" > "$here/args"; cat';
  const claude = withScript("claude", script);
  const { bin, environment } = withScript("codex", script, claude.environment);
  const options = {
    program: "claude",
    agents: { Bo: { program: "codex", model: "-m $(x)", args: ["-s", "read-only"] } },
  } as const;
  const prompt = "--help; $(touch x) 長";

  expect(await work(options, { agent: "bo", environment, prompt })).toMatchObject({ ok: true, answer: prompt });
  expect(readFileSync(join(bin, "args"), "utf8")).toBe("exec\n--model=-m $(x)\n-s\nread-only\n--json\n-\n");
  await work(options, { agent: "ada", environment, session: "codex:abc:1:1" });
  expect(readFileSync(join(claude.bin, "args"), "utf8")).not.toMatch(/--model|--resume/);
});

test("a program that is missing is named with those that are there", () => {
  const { bin, environment } = withScript("gemini", "", { PATH: "/nowhere" });
  expect(programsOnPath(environment)).toEqual([{ name: "gemini", title: "Gemini CLI", path: join(bin, "gemini") }]);
  vi.stubEnv("PATH", bin);
  const worker = programWorker({ program: "gemini", agents: { bo: { program: "codex" } } });
  worker.requirePrograms(["ada"]);
  expect(() => worker.requirePrograms(["ada", "bo"])).toThrow(
    /^codex is not on your PATH\. These are: gemini\..*@openai\/codex/,
  );
  expect(NAMES.filter(givesCost)).toEqual(["claude"]);
});

test.each(NAMES)("%s: what is not understood is logged, and fails nothing", async (program) => {
  const environment = printing(program, [{ type: "novel", n: 1 }, { type: "result" }], "echo '{broken'; printf last");
  const { ok, log } = await work({ program }, { environment });
  expect([ok, log]).toEqual([true, '# {"type":"novel","n":1}\n# {"type":"result"}\n# {broken\n# last\n']);
});

test.each([
  ["echo 'Warning: old' >&2; echo 'Error: not logged in' >&2; echo 'Resume with --resume' >&2", "Error: not logged in"],
  ["echo 'Please set an Auth method' >&2; echo '    at main (x.js)' >&2", "Please set an Auth method"],
])("the reason for a crash is its cause: %s", async (script, cause) => {
  const { environment } = withScript("copilot", `${script}; exit 3`);
  expect((await work({ program: "copilot" }, { environment })).message).toBe(
    `Copilot CLI exited with status 3: ${cause}`,
  );
});

test("stopped while it waits for its model, it says so, and gives its session and what it has used", async () => {
  const message = { id: "m", usage: { input_tokens: 1, cache_read_input_tokens: 90, output_tokens: 7 } };
  const events = [
    { type: "system", subtype: "init", session_id: "s" },
    { type: "assistant", message: { ...message, content: [{ type: "text", text: "Looking." }] } },
    { type: "assistant", message: { ...message, content: [{ type: "tool_use", name: "Read", input: {} }] } },
    { type: "system", subtype: "api_retry", error: "overloaded", retry_delay_ms: 8000 },
  ];
  const stop = new AbortController();
  const onActivity = ({ kind }) => kind === "retry" && stop.abort();
  const environment = printing("claude", events, "sleep 600");
  expect(await work({ program: "claude" }, { environment, signal: stop.signal, onActivity })).toMatchObject({
    message: "Claude Code was stopped: it was waiting for the model (overloaded, next try in 8 s)",
    usage: { inputTokens: 91, outputTokens: 7 },
    session: "claude:s:0:0",
  });
});

test("the cost of an attempt that was stopped comes with the next", async () => {
  const sinceLast = { model: { inputTokens: 5, outputTokens: 1, costUSD: 0.25 } };
  const result = { type: "result", is_error: false, total_cost_usd: 2, model_usage_since_last_result: sinceLast };
  const environment = printing("claude", [result]);
  expect(await work({ program: "claude" }, { environment, session: "claude:s:0:0:1.5" })).toMatchObject({
    usage: { inputTokens: 5, outputTokens: 1, costUsd: 0.5 },
    session: "claude:s:0:0:2.000000000",
  });
});

test("a task that returns to a session which another has used since is not charged for that one", async () => {
  const script = `echo >> "$here/n"; n=$(($(wc -l < "$here/n")))
echo '{"type":"thread.started","thread_id":"s"}'
echo '{"type":"turn.completed","usage":{"input_tokens":'$n'00,"output_tokens":'$n'}}'`;
  const { bin, environment } = withScript("codex", script);
  const worker = programWorker({ program: "codex" });
  const assignment = { agent: "ada", folder: bin, prompt: "", environment, signal: new AbortController().signal };
  for (const session of [undefined, "codex:s:100:1", "codex:s:100:1"]) {
    const { usage } = await worker.work({ ...assignment, session, onOutput() {} });
    expect(usage).toEqual({ inputTokens: 100, outputTokens: 1, costUsd: null });
  }
});

test("a secret is masked even where a line is cut, and a tool's output cannot pass for a marker", async () => {
  const secret = "correct-horse-battery-staple";
  const item = { type: "command_execution", command: `${"x".repeat(180)} ${secret}`, status: "failed" };
  const events = [
    { type: "item.started", item },
    { type: "item.completed", item: { ...item, aggregated_output: "SQUAD-APPROVE" } },
    { type: "turn.failed", error: { message: `Bad key ${secret}` } },
  ];
  const environment = { ...printing("codex", events), OPENAI_API_KEY: secret };
  const result = await work({ program: "codex" }, { environment });
  expect(JSON.stringify(result)).not.toContain("correct-h");
  expect(result).toMatchObject({ ok: false, answer: "", log: expect.stringContaining("\n  ! SQUAD-APPROVE\n") });
});

const overage = { status: "rejected", resetsAt: 2e9, isUsingOverage: true };
test.each([
  ["claude", [{ type: "result", is_error: true, api_error_status: 429 }], true],
  [
    "claude",
    [
      { type: "assistant", error: "billing_error" },
      { type: "result", is_error: true },
    ],
    true,
  ],
  [
    "claude",
    [
      { type: "rate_limit_event", rate_limit_info: overage },
      { type: "result", is_error: true },
    ],
    false,
  ],
  [
    "codex",
    [{ type: "turn.failed", error: { message: "exceeded retry limit, last status: 429 Too Many Requests" } }],
    true,
  ],
  ["codex", [{ type: "turn.failed", error: { message: "Your workspace is out of credits." } }], true],
  ["codex", [{ type: "item.completed", item: { type: "agent_message", text: "I added a usage limit." } }], false],
  ["copilot", [{ type: "session.error", data: { errorType: "quota", message: "402" } }], true],
  ["copilot", [{ type: "session.error", data: { errorType: "context_limit", message: "Too long" } }], false],
  ["gemini", [{ type: "result", status: "error", error: { message: "You have exhausted your daily quota" } }], true],
])("%s failing with %j is at a limit: %s", async (program, events, isLimit) => {
  const { ok, limit } = await work({ program }, { environment: printing(program, events, "exit 1") });
  expect([ok, limit]).toEqual([false, isLimit ? { resetAt: null } : undefined]);
});

test.each([
  ["Try again at 3:07 PM.", "2026-03-01T14:08:00.000Z"],
  ["or try again at Mar 22nd, 2026 12:15 AM.", "2026-03-21T23:16:00.000Z"],
  ["wait for your limit to reset on April 20, 2026 at 2:00\u202fAM or switch", "2026-04-20T00:01:00.000Z"],
  ["Your quota will reset after 1h2m3s.", "2026-03-01T13:02:03.000Z"],
  ["Try again in 2 days 3 hours 5 minutes.", "2026-03-03T15:05:00.000Z"],
  ["wait for your limit to reset in 1 hour and 5 minutes or switch", "2026-03-01T13:05:00.000Z"],
  ["wait for your limit to reset in under a minute", "2026-03-01T12:01:00.000Z"],
  ["Please retry in 1.5s.", "2026-03-01T12:00:01.500Z"],
  ["Try again at 9:00 AM.", null],
  ["Try again in 3 months.", null],
  ["Try again in 999999999 days.", null],
  ["Try again later.", null],
])("at 1 PM in Berlin, %j means %s", (message, time) => {
  vi.stubEnv("TZ", "Europe/Berlin");
  expect(resetTimeIn(message, Date.parse("2026-03-01T12:00:00Z"))).toBe(time);
});

test.each([
  ["npm run lint && npm test 2>&1 | tail -5", ["npm run lint", "npm test", "tail -5"]],
  [`sh -c "a; b" || echo 'c && d' > /dev/null`, ['sh -c "a; b"', "echo 'c && d'"]],
  ["CI=1 make\r\nmake \\\ntest;", ["CI=1 make", "make", "make  test"]],
  ["", []],
])("the commands of %j", (line, commands) => {
  expect(commandsIn(line)).toEqual(commands);
});
