import { expect } from "vitest";
import type { work } from "./support.ts";

const HOUR = 3_600_000;

/** Has the program do one attempt while its model takes these steps. */
type Attempt = (session: string | undefined, ...steps: object[]) => ReturnType<typeof work>;

/** What every program must do. It is told to the real programs, which records it, and replayed from the recordings. */
export async function story(name: string, attempt: Attempt) {
  const used = (replies: number) => ({
    inputTokens: 100 * replies,
    outputTokens: 10 * replies,
    costUsd: name === "claude" ? expect.closeTo(0.0003 * replies, 6) : null,
  });

  const first = await attempt(
    undefined,
    { shell: "mkdir -p src/new" },
    { write: "src/new/hello.txt" },
    { shell: "sh verify.sh" },
    { fail: "busy" },
    { say: "I need more.\nSQUAD-QUESTION: Which language?" },
  );
  expect(first).toMatchObject({ ok: true, answer: "I need more.\nSQUAD-QUESTION: Which language?", usage: used(4) });
  expect(first.activity).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^tool: \w+ mkdir -p src\/new$/),
      expect.stringMatching(/^tool: \w+ src\/new\/hello\.txt$/),
      expect.stringMatching(/^retry: Waiting for the model: ./),
      "message: I need more. SQUAD-QUESTION: Which language?",
    ]),
  );
  expect(first.log).toMatch(/^> \w+ sh verify\.sh\n( {2}.*\n)* {2}[!|] 2 tests fail/m);
  expect(first.log).not.toContain('{"type"');

  const again = await attempt(first.session, { say: "French it is." });
  expect(again).toMatchObject({ ok: true, answer: "French it is.", usage: used(1) });
  expect(again.log).not.toContain("a new one starts");

  const limited = await attempt(again.session, { write: "more.txt" }, { fail: "limit" });
  expect(limited).toMatchObject({ ok: false, message: expect.stringContaining("is at its usage limit: ") });
  // On a key of one's own, Copilot CLI passes no time on.
  if (name === "copilot") expect(limited.limit).toEqual({ resetAt: null });
  else expect(Math.abs(Date.parse(limited.limit.resetAt) - Date.now() - HOUR)).toBeLessThan(HOUR / 12);

  // Codex gives no usage for a turn that failed, so that comes with the next.
  const after = await attempt(limited.session, { say: "Done." });
  expect((limited.usage?.inputTokens ?? 0) + after.usage.inputTokens).toBe(200);

  const lost = after.session.replace(/:[\w-]+/, ":0f0f0f0f-0f0f-4f0f-8f0f-0f0f0f0f0f0f");
  const afresh = await attempt(lost, { say: "From the start." });
  expect(afresh).toMatchObject({ ok: true, answer: "From the start.", usage: used(1) });
  expect(afresh.session).not.toContain("0f0f0f0f");

  const refused = await attempt(undefined, { fail: "refuse" });
  expect(refused).toMatchObject({ ok: false, message: expect.stringMatching(/ says: .*an error: refuse/) });
  expect(refused.limit).toBeUndefined();
}
