import type { ProgramName } from "@squad/programs";
import { type Command, Option } from "commander";
import { commaList } from "../../../options.ts";

export interface InitOptions {
  yes?: boolean;
  team?: "starter" | "standard" | "custom";
  agents?: string[];
  /** True: all that are worth offering. */
  workflows?: string[] | boolean;
  format?: "ts" | "json";
  with?: ProgramName | "none";
}

/** The arguments of `create-squad` and of `squad init`. */
export function withInitOptions(command: Command): Command {
  return command
    .description("set a team of agents up in a project")
    .argument("[dir]", "the project's folder, which is created if need be (default: the project you are in)")
    .option("-y, --yes", "ask nothing: take the default for whatever no flag settles")
    .addOption(
      new Option("--team <size>", "starter is lead, developer and reviewer; standard adds tester and scribe").choices([
        "starter",
        "standard",
        "custom",
      ]),
    )
    .option(
      "--agents <a,b>",
      "the agents of a custom team, or more for one of the others",
      (text, earlier: string[] = []) => [...earlier, ...commaList(text)],
    )
    .addOption(
      new Option("--with <program>", "the agent program that does the tasks (default: the first on your PATH)").choices(
        ["claude", "codex", "copilot", "gemini", "none"],
      ),
    )
    .option(
      "--workflows [a,b]",
      "add GitHub workflows: hygiene, and ci if the project has none, or those named",
      commaList,
    )
    .option("--no-workflows", "add none, and do not ask")
    .addOption(
      new Option("--format <format>", "of the config (default: ts for Node.js, else json)").choices(["ts", "json"]),
    );
}
