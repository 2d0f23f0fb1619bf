// The entry point `@squad/cli/create`, from which the create-squad command is bundled.
import { Command } from "commander";
import { type InitOptions, withInitOptions } from "./commands/scaffold/init/options.ts";
import { setUp } from "./commands/scaffold/init/set-up.ts";
import { print, printWarning } from "./output/print.ts";
import { asProgram, runProgram } from "./program.ts";

/** Runs `squad init` as a command of its own. */
export function runCreateSquad(args: string[], version: string): Promise<void> {
  const program = asProgram(withInitOptions(new Command("create-squad")), version)
    .addHelpText("after", "\nExamples:\n  create-squad\n  create-squad shop --yes --with codex --workflows")
    .action(async (dir: string | undefined, { json = false, ...options }: InitOptions & { json?: boolean }) => {
      const outcome = await setUp({ cwd: process.cwd(), dir, options, json, warn: printWarning });
      if (outcome) await print(outcome, json);
    });
  return runProgram(program, args);
}
