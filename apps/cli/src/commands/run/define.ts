import { type Command, InvalidArgumentError } from "commander";
import { action } from "../../action.ts";
import { examples, wholeNumber } from "../../options.ts";
import { nameList } from "../team/name-list.ts";
import { defineSteeringCommands } from "./define-steering.ts";

export function defineRunCommand(team: Command): void {
  team
    .command("run")
    .description("carry out a plan, each task in its own worktree, and merge the work into one new branch")
    .argument("[targets...]", "epics, specs, folders of specs or tasks.md files")
    .option("--with <program>", "claude, codex, copilot or gemini does the tasks (default: team.program)")
    .option("--exec <command>", "does each task, with the prompt on stdin (default: Squad's own agents)", commandLine)
    .option("--agents <names>", "the team, with commas between (default: the idle agents, else four)", nameList)
    .option("--verify <command>", "must pass on each merged result (default: team.verify)", commandLine)
    .option("--review <who>", "a program, an agent or me approves each task (default: team.review)")
    .option("--review-exec <command>", "reviews each task, with the task and its diff on stdin", commandLine)
    .option("--retries <n>", "how often a failed task goes back to its worker", wholeNumber, 1)
    .option("--batch <n>", "the most tasks verified together (default: team.batch, else all)", wholeNumber)
    .option("--ahead <n>", "how many unverified tasks one may start on (default: 3, with --exec 0)", wholeNumber)
    .option("--timeout <duration>", "for each attempt, setup and verify, such as 20m (default: none)")
    .option("--wait <duration>", "for an answer, a review or a usage limit (default: 6h in a terminal, else 0)")
    .option("--budget <amount>", "start no attempt past this, such as 5usd or 2Mtokens")
    .option("--strict-scope", "refuse any change to a file that the task does not declare")
    .option("--allow-shell", "let the agents run any shell command")
    .option("--remote <name>", "let squad worker on other machines do the tasks, by this git remote")
    .option("--resume", "go on with the latest run of these targets")
    .addHelpText(
      "after",
      examples(
        "squad team run specs/001-login --with claude --verify 'npm test'",
        "squad team run login --agents ada,bo --exec ./agent.sh --review me",
      ),
    )
    .action(action(() => import("./run.ts").then((module) => module.run)));
  defineSteeringCommands(team);
}

// An unset shell variable would otherwise make a check that always passes.
export function commandLine(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("Give a command line.");
  return value;
}
