import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { amount, flag, maybe, on, type Program, skip } from "../program.ts";
import { resetTimeIn } from "../reset-time.ts";
import { tokens, total } from "../usage.ts";

const USAGE_FILE = "usage.json";
/** It has no tool for these, and itself refuses paths outside the worktree and the temporary folder. */
const FILE_COMMANDS = ["mkdir", "rm", "mv"];

const text = maybe(v.string());
const usageFile = v.object({
  modelMetrics: v.record(v.string(), v.object({ usage: v.object({ inputTokens: amount, outputTokens: amount }) })),
});

export const copilot: Program = {
  title: "Copilot CLI",
  npmPackage: "@github/copilot",
  givesCost: false,

  commandLine({ session, model, args, commands, scratch }, to): string[] {
    // It would name a new session only in its last event, which a stopped attempt never gets to.
    const id = session ?? randomUUID();
    to.session(id);
    const allowed =
      commands === "any"
        ? ["--allow-all"]
        : ["write", ...[...FILE_COMMANDS, ...commands].flatMap(rulesFor)].map((rule) => `--allow-tool=${rule}`);
    return [
      "--output-format=json",
      "--no-ask-user",
      `--usage-output-file=${join(scratch, USAGE_FILE)}`,
      ...flag(session ? "--resume" : "--session-id", id),
      ...allowed,
      ...flag("--model", model),
      ...args,
    ];
  },

  events: [
    on("assistant.message", { data: v.object({ content: v.string() }) }, ({ data }, to) => to.say(data.content)),
    on(
      "tool.execution_start",
      { data: v.object({ toolName: v.string(), arguments: maybe(v.unknown()) }) },
      ({ data }, to) => to.tool(data.toolName, data.arguments),
    ),
    on(
      "tool.execution_complete",
      {
        data: v.object({
          success: v.boolean(),
          result: maybe(v.object({ content: text })),
          error: maybe(v.object({ message: text })),
          shellExecution: maybe(v.object({ exitCode: amount })),
        }),
      },
      ({ data }, to) =>
        to.toolResult(
          data.error?.message ?? data.result?.content?.replace(/<shellId: [^>]*>$/, ""),
          !data.success || !!data.shellExecution?.exitCode,
        ),
    ),
    on("assistant.turn_retry", { data: v.object({ reason: text }) }, ({ data }, to) =>
      to.retry(data.reason ?? "error"),
    ),
    on("session.warning", { data: v.object({ message: v.string() }) }, ({ data }, to) => to.note(data.message)),
    on("session.error", { data: v.object({ errorType: text, message: v.string() }) }, ({ data }, to) => {
      const isLimit = data.errorType === "rate_limit" || data.errorType === "quota";
      to.fail(data.message, isLimit ? { resetAt: resetTimeIn(data.message) } : undefined);
    }),
    on("result", { exitCode: v.number() }, ({ exitCode }, to) => {
      // It got past an error, as by changing to another model.
      if (exitCode === 0) to.failure = to.limit = undefined;
    }),
    skip(/^(user\.message|assistant\.(turn_start|turn_end|reasoning))$/),
    // Its mark for progress that it does not keep itself.
    skip(/./, { ephemeral: v.literal(true) }),
  ],

  afterExit({ scratch }, to): void {
    try {
      const { modelMetrics } = v.parse(usageFile, JSON.parse(readFileSync(join(scratch, USAGE_FILE), "utf8")));
      to.totals.tokens = total(
        Object.values(modelMetrics).map(({ usage }) => tokens(usage.inputTokens, usage.outputTokens)),
      );
    } catch {
      if (to.began) to.note("Copilot CLI gave no usage for this attempt.");
    }
  },
};

/**
 * It knows a command only by its program, or for tools such as npm and git by the first word after that too. It does
 * not start if a rule holds a bracket.
 */
function rulesFor(command: string): string[] {
  const [, program, subcommand] = /^([\w./\\-]+)(?=\s|$)(?:\s+([\w:.-]+)(?=\s|$))?/.exec(command) ?? [];
  if (!program) return [];
  return [`shell(${program})`, ...(subcommand ? [`shell(${program} ${subcommand})`] : [])];
}
