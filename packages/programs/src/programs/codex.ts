import * as v from "valibot";
import { amount, flag, maybe, on, type Program, skip } from "../program.ts";
import { resetTimeIn } from "../reset-time.ts";
import { tokens } from "../usage.ts";

/** Codex reports a limit only in prose. */
const LIMIT = /usage[ _]limit|quota exceeded|insufficient_quota|out of credits|spend cap|rate[ _]limit|status:? 429/i;
const ADVICE = /^(WARNING: This thread is configured to ask a human|- To (review|change|disable) |Reading prompt from)/;
const SHELL = /^\S*sh -l?c (?:(['"])(.*)\1|(.*))$/s;

const text = maybe(v.string());
const failure = v.object({ message: v.string() });

function item<Fields extends v.ObjectEntries>(
  type: string,
  fields: Fields,
): { item: v.ObjectSchema<Fields, undefined> } {
  return { item: v.object({ ...fields, type: v.literal(type) }) as v.ObjectSchema<Fields, undefined> };
}

export const codex: Program = {
  title: "Codex",
  npmPackage: "@openai/codex",
  givesCost: false,

  commandLine({ session, model, args, commands }): string[] {
    // It has no list of commands: its sandbox lets any run, with no network and no writing outside the worktree.
    const sandbox = commands === "any" ? "danger-full-access" : "workspace-write";
    // It refuses a flag that is given twice.
    const own = args.some((arg) => /^(-s|--sandbox|--dangerously-bypass-approvals|--approve-for-me)/.test(arg));
    const options = [...flag("--sandbox", own ? undefined : sandbox), ...flag("--model", model), ...args];
    return ["exec", ...options, "--json", ...(session ? ["resume", session] : []), "-"];
  },

  events: [
    on("thread.started", { thread_id: v.string() }, (event, to) => to.session(event.thread_id)),
    on("item.started", item("command_execution", { command: v.string() }), ({ item }, to) =>
      to.tool("shell", item.command.replace(SHELL, "$2$3")),
    ),
    on("item.completed", item("command_execution", { aggregated_output: text, status: text }), ({ item }, to) =>
      to.toolResult(item.aggregated_output, item.status !== "completed"),
    ),
    on(
      "item.completed",
      item("file_change", { changes: v.array(v.object({ path: v.string() })), status: text }),
      ({ item }, to) => {
        to.tool("edit", item.changes.map(({ path }) => path).join(", "));
        to.toolResult("", item.status === "failed");
      },
    ),
    on("item.started", item("mcp_tool_call", { tool: v.string(), arguments: maybe(v.unknown()) }), ({ item }, to) =>
      to.tool(item.tool, item.arguments),
    ),
    on("item.completed", item("mcp_tool_call", { error: maybe(failure), status: text }), ({ item }, to) =>
      to.toolResult(item.error?.message, item.status === "failed"),
    ),
    on("item.completed", item("web_search", { query: text }), ({ item }, to) => to.tool("search", item.query)),
    on("item.completed", item("agent_message", { text: v.string() }), ({ item }, to) => to.say(item.text)),
    // These are warnings.
    on("item.completed", item("error", failure.entries), ({ item }, to) => to.note(item.message)),
    skip("item.completed", { item: v.object({ type: v.picklist(["reasoning", "todo_list"]) }) }),
    skip(/^(turn\.started|item\.(started|updated))$/),
    on("error", failure.entries, ({ message }, to) =>
      message.startsWith("Reconnecting") ? to.retry(message) : to.note(message),
    ),
    on("turn.completed", { usage: v.object({ input_tokens: amount, output_tokens: amount }) }, ({ usage }, to) => {
      to.totals.tokens = tokens(usage.input_tokens, usage.output_tokens);
    }),
    on("turn.failed", { error: failure }, ({ error: { message } }, to) =>
      to.fail(message, LIMIT.test(message) ? { resetAt: resetTimeIn(message) } : undefined),
    ),
  ],

  readText: (line) => ADVICE.test(line),
};
