import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify as toToml } from "smol-toml";
import * as v from "valibot";
import { amount, flag, maybe, on, type Program, skip } from "../program.ts";
import { resetTimeIn } from "../reset-time.ts";
import { tokens } from "../usage.ts";
import { readSettings, userFolder } from "../user-settings.ts";

/** It exits with the HTTP status, of which POSIX keeps one byte. */
const TOO_MANY_REQUESTS = [429, 429 % 256];
/** It has no tool for these, and does not check a command's paths. Git keeps removals inside the worktree. */
const FILE_COMMANDS = ["mkdir", "git rm", "git mv"];
const NOISE =
  /^(\s+at |Warning: (256-color|True color)|Ripgrep is not available|Loaded cached credentials|Error executing tool)/;

const text = maybe(v.string());
const error = maybe(v.object({ message: text }));

export const gemini: Program = {
  title: "Gemini CLI",
  npmPackage: "@google/gemini-cli",
  givesCost: false,

  commandLine({ session, model, args, commands, environment, scratch }): string[] {
    const policy = join(scratch, "squad.toml");
    const allow = { toolName: "run_shell_command", decision: "allow", priority: 0 };
    const rule =
      commands === "any"
        ? [{ ...allow, allowRedirection: true, allowCommandSubstitution: true }]
        : [
            ...commands.map((commandPrefix) => ({ ...allow, commandPrefix, allowRedirection: true })),
            { ...allow, commandPrefix: FILE_COMMANDS },
          ];
    writeFileSync(policy, toToml({ rule }));
    // --policy takes the place of the user's own policies, so they are named too. Theirs win, by their priority.
    const folder = userFolder("gemini", environment);
    const settings = readSettings(join(folder, "settings.json"), v.object({ policyPaths: v.array(v.string()) }));
    const policies = [policy, ...(settings?.policyPaths.length ? settings.policyPaths : [join(folder, "policies")])];
    const ownMode = args.some((arg) => /^(-y$|--yolo|--approval-mode)/.test(arg));
    return [
      "--output-format=stream-json",
      // A worktree is a folder that it has not seen.
      "--skip-trust",
      ...flag("--approval-mode", ownMode ? undefined : "auto_edit"),
      ...policies.map((path) => `--policy=${path}`),
      ...flag("--resume", session),
      ...flag("--model", model),
      ...args,
    ];
  },

  events: [
    on("init", { session_id: v.string() }, (event, to) => to.session(event.session_id)),
    on("message", { role: v.literal("assistant"), content: v.string() }, (event, to) => to.sayPart(event.content)),
    skip("message", { role: v.literal("user") }),
    on("tool_use", { tool_name: v.string(), parameters: maybe(v.unknown()) }, (event, to) =>
      to.tool(event.tool_name, event.parameters),
    ),
    on("tool_result", { status: text, output: text, error }, (event, to) =>
      to.toolResult(event.error?.message ?? event.output, event.status === "error"),
    ),
    on("error", { message: v.string() }, ({ message }, to) => to.note(message)),
    on(
      "result",
      { status: v.string(), error, stats: maybe(v.object({ input_tokens: amount, output_tokens: amount })) },
      (event, to) => {
        if (event.stats) to.usage = tokens(event.stats.input_tokens, event.stats.output_tokens);
        if (event.status === "success") return;
        const cause = event.error?.message ?? "It gave no reason.";
        const isLimit = /exhausted your|RESOURCE_EXHAUSTED|quota exceeded|exceeded your current quota/i.test(cause);
        to.fail(cause, isLimit ? { resetAt: resetTimeIn(cause) } : undefined);
      },
    ),
  ],

  readText(line, to): boolean {
    const retry = /^Attempt \d+ failed:? ?(.*)/.exec(line);
    if (retry) to.retry(retry[1] ?? "");
    return retry !== null || NOISE.test(line);
  },

  afterExit({ status }, to): void {
    if (TOO_MANY_REQUESTS.includes(status ?? 0)) to.limit ??= { resetAt: resetTimeIn(to.failure ?? "") };
  },
};
