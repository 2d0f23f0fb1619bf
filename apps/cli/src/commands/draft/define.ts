import { type Command, InvalidArgumentError, Option } from "commander";
import { action } from "../../action.ts";
import { examples, withApply } from "../../options.ts";

export function defineDraftCommand(team: Command): void {
  team
    .command("draft")
    .description("have an agent write a spec and its tasks, or add files and dependencies to a list")
    .argument("<idea>", "an idea in quotes, or the path of a spec or a list")
    .option("--with <program>", "claude, codex, copilot or gemini (default: team.program)")
    .addOption(
      new Option("--exec <command>", "does the drafting, with the prompt on stdin")
        .argParser(notBlank)
        .conflicts("with"),
    )
    .option("--timeout <duration>", "for each call of the agent, such as 10m (default: none)")
    .option("--apply", "also rewrite files that exist, as the last draft proposed")
    .addHelpText(
      "after",
      examples(
        'squad team draft "Let people share a list" --with claude',
        "squad team draft specs/001-login/tasks.md --with codex",
      ),
    )
    .action(action(() => import("./draft.ts").then((module) => module.draft)));
}

export function defineFinishCommands(team: Command): void {
  team
    .command("finish")
    .description("write the text of a pull request for a run, and open it if asked")
    .argument("[run]", "its name or branch (default: the latest)")
    .option("--pr", "show where the pull request would go")
    .option("--apply", "with --pr: push the branch, and open or update the pull request with gh")
    .option("--remote <name>", "with --pr: where to push (default: origin)", notBlank)
    .option("--base <branch>", "with --pr: the branch to merge into (default: yours, if the remote has it)", notBlank)
    .addHelpText("after", examples("squad team finish", "squad team finish --pr --apply"))
    .action(action(() => import("./finish.ts").then((module) => module.finish)));
  withApply(team.command("clean"))
    .description("remove ended runs' worktrees, logs and merged branches")
    .addHelpText("after", examples("squad team clean", "squad team clean --apply"))
    .action(action(() => import("./clean.ts").then((module) => module.clean)));
}

function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("It is empty.");
  return value;
}
