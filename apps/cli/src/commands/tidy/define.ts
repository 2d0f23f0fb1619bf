import { type Command, Option } from "commander";
import { action } from "../../action.ts";
import { examples, withApply } from "../../options.ts";

export function define(program: Command): void {
  const tidy = program
    .command("tidy")
    .description("archive finished plans and one-off reports, and remove spare copies")
    .argument("[path...]", "files or folders (default: the whole project)")
    .addOption(new Option("--explain <path>", "give all the evidence for one file").conflicts(["apply", "interactive"]))
    .addOption(
      new Option("-i, --interactive", "untick what should stay, then carry out the rest").conflicts([
        "apply",
        "dryRun",
      ]),
    )
    .option("--delete", "remove what would be archived")
    .addOption(new Option("--include <verdict>", "also act on what has this verdict").choices(["abandoned"]))
    .option("--older-than <duration>", "keep what changed more lately than this (default: 7d)")
    .option("--all", "list every action, not only the first few")
    .addHelpText("after", examples("squad tidy", "squad tidy --explain docs/plans/export.md", "squad tidy --apply"));
  withApply(tidy).action(action(() => import("./tidy.ts").then((module) => module.tidy)));
}
