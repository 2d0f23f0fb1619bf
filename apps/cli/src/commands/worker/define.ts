import type { Command } from "commander";
import { action } from "../../action.ts";
import { examples } from "../../options.ts";
import { commandLine } from "../run/define.ts";
import { nameList } from "../team/name-list.ts";

export function define(program: Command): void {
  program
    .command("worker")
    .description("do tasks in this clone for runs on other machines")
    .option("--with <program>", "claude, codex, copilot or gemini (default: team.program)")
    .option("--exec <command>", "does each task, with the prompt on stdin", commandLine)
    .option("--agents <names>", "this machine's agents, with commas between (default: one, named after it)", nameList)
    .option("--remote <name>", "the git remote that the runs use", "origin")
    .option("--idle <duration>", "end after this long with no task, such as 5m (default: never)")
    .option("--allow-shell", "let the agent program run any command")
    .addHelpText("after", examples("squad worker --with claude --agents ada,bo", "squad worker --with codex --idle 5m"))
    .action(action(() => import("./worker.ts").then((module) => module.worker)));
}
