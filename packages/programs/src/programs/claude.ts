import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { WorkUsage } from "@squad/run";
import * as v from "valibot";
import { amount, flag, maybe, on, type Program, skip } from "../program.ts";
import { isoTime } from "../reset-time.ts";
import { tokens, total } from "../usage.ts";

const text = maybe(v.string());
const replyUsage = v.pipe(
  v.object({
    input_tokens: amount,
    cache_creation_input_tokens: amount,
    cache_read_input_tokens: amount,
    output_tokens: amount,
  }),
  v.transform(
    (used): WorkUsage =>
      tokens(used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens, used.output_tokens),
  ),
);
const modelUsage = v.pipe(
  v.object({
    inputTokens: amount,
    cacheCreationInputTokens: amount,
    cacheReadInputTokens: amount,
    outputTokens: amount,
    costUSD: amount,
  }),
  v.transform(
    (used): WorkUsage => ({
      inputTokens: used.inputTokens + used.cacheCreationInputTokens + used.cacheReadInputTokens,
      outputTokens: used.outputTokens,
      costUsd: used.costUSD,
    }),
  ),
);
const toolOutput = v.union([
  v.string(),
  v.pipe(
    v.array(v.object({ text })),
    v.transform((parts) => parts.map((part) => part.text ?? "").join("\n")),
  ),
]);
const blocks = v.array(
  v.object({
    type: v.string(),
    text,
    name: text,
    input: maybe(v.unknown()),
    content: maybe(toolOutput),
    is_error: maybe(v.boolean()),
  }),
);

export const claude: Program = {
  title: "Claude Code",
  npmPackage: "@anthropic-ai/claude-code",
  givesCost: true,

  commandLine({ session, model, args, commands, scratch }): string[] {
    // In a file, as --allowedTools would split a command at its brackets and commas.
    const settings = join(scratch, "settings.json");
    const allow = ["Bash", "PowerShell"].flatMap((shell) =>
      commands === "any" ? [shell] : commands.map((command) => `${shell}(${command.replace(/[\\()]/g, "\\$&")}:*)`),
    );
    writeFileSync(settings, JSON.stringify({ permissions: { allow } }));
    const headless = ["--print", "--output-format=stream-json", "--verbose", "--permission-mode=acceptEdits"];
    return [...headless, `--settings=${settings}`, ...flag("--resume", session), ...flag("--model", model), ...args];
  },

  events: [
    on("system", { subtype: v.literal("init"), session_id: v.string() }, (event, to) => to.session(event.session_id)),
    on("system", { subtype: v.literal("api_retry"), error: text, retry_delay_ms: amount }, (event, to) =>
      to.retry(`${event.error ?? "error"}, next try in ${Math.ceil(event.retry_delay_ms / 1000)} s`),
    ),
    on("system", { content: v.string() }, ({ content }, to) => to.note(content)),
    // The tool's result says so too.
    skip("system", { subtype: v.pipe(v.string(), v.regex(/^(permission_denied|status|(hook|task|thinking)_\w+)$/)) }),
    skip(/^(stream_event|tool_progress)$/),
    on(
      "rate_limit_event",
      { rate_limit_info: v.object({ status: v.string(), resetsAt: amount, isUsingOverage: maybe(v.boolean()) }) },
      (event, to) => {
        const { status, resetsAt, isUsingOverage } = event.rate_limit_info;
        // Past a plan's limit, work goes on if extra usage pays for it.
        to.limit =
          status === "rejected" && !isUsingOverage
            ? { resetAt: resetsAt ? isoTime(resetsAt * 1000) : null }
            : undefined;
      },
    ),
    // An error of the API, in the form of a message. The result repeats it.
    on("assistant", { error: v.string() }, ({ error }, to) => {
      if (error === "rate_limit" || error === "billing_error") to.limit ??= { resetAt: null };
    }),
    on(
      "assistant",
      { message: v.object({ id: text, usage: maybe(replyUsage), content: blocks }) },
      ({ message }, to) => {
        if (message.id && message.usage) to.replies.set(message.id, message.usage);
        for (const block of message.content) {
          if (block.name) to.tool(block.name, block.input);
          else if (block.text) to.say(block.text);
        }
      },
    ),
    on("user", { message: v.object({ content: v.fallback(blocks, []) }) }, ({ message }, to) => {
      for (const block of message.content) to.toolResult(block.content, block.is_error === true);
    }),
    on(
      "result",
      {
        // The subtype is "success" even then.
        is_error: v.boolean(),
        subtype: text,
        result: text,
        errors: maybe(v.array(v.string())),
        api_error_status: amount,
        usage: maybe(replyUsage),
        total_cost_usd: amount,
        model_usage_since_last_result: maybe(v.record(v.string(), modelUsage)),
      },
      (event, to) => {
        // `usage` leaves subagents out, so it serves only versions that give nothing better.
        const used = event.model_usage_since_last_result
          ? Object.values(event.model_usage_since_last_result)
          : [{ ...(event.usage ?? tokens(0, 0)), costUsd: event.total_cost_usd }];
        to.usage = total([to.usage ?? { ...tokens(0, 0), costUsd: 0 }, ...used]);
        if (event.model_usage_since_last_result) to.totals.costUsd = event.total_cost_usd;
        if (event.is_error) {
          const cause = event.result || event.errors?.join(" ") || event.subtype || "It gave no reason.";
          to.fail(cause, to.limit ?? (event.api_error_status === 429 ? { resetAt: null } : undefined));
        } else {
          to.limit = to.failure = undefined;
          to.answer = event.result || to.answer;
        }
      },
    ),
  ],
};
