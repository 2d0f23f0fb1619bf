import { type Command, Option } from "commander";
import { action } from "../../action.ts";
import { examples } from "../../options.ts";
import { defineDraftCommand, defineFinishCommands } from "../draft/define.ts";
import { defineRunCommand } from "../run/define.ts";
import { defineAgentCommands } from "./define-agent.ts";
import { defineTaskCommands } from "./define-task.ts";
import { nameList } from "./name-list.ts";

const SESSION = ["--session <time>", "the session that was open at this time (default: the latest)"] as const;

export function define(program: Command): void {
  defineTaskCommands(program);
  defineAgentCommands(program);
  const team = program
    .command("team")
    .description("plan work for many agents, and see how it goes")
    .helpCommand(false)
    .addHelpText("after", examples("squad team plan specs --agents ada,bo", "squad team watch"));
  defineDraftCommand(team);
  team
    .command("plan")
    .description("put tasks in waves, so that no two in a wave touch the same files")
    .argument("<targets...>", "epics, specs, task lists or folders of them")
    .option("--agents <names>", "the team, with commas between (default: the idle agents)", nameList)
    .option("--all", "also plan closed tasks")
    .option("--strict", "give each task that declares no files a wave to itself")
    .addOption(new Option("--format <format>", "how to show the plan").choices(["text", "mermaid"]).default("text"))
    .option("--apply", "open a session, save the plan and assign the first wave")
    .addOption(new Option("--dry-run", "only show the plan (the default)").conflicts("apply"))
    .addHelpText("after", examples("squad team plan login --agents ada,bo", "squad team plan specs/001-login/tasks.md"))
    .action(action(() => import("./plan.ts").then((module) => module.plan)));
  defineRunCommand(team);
  defineFinishCommands(team);
  team
    .command("watch")
    .description("show the agents and their progress, live")
    .option("--once", "print once, as when piped")
    .option("--rig <name>", "only the agents of this rig")
    .option(...SESSION)
    .addHelpText("after", examples("squad team watch", "squad team watch --once --rig web"))
    .action(action(() => import("./watch.ts").then((module) => module.watch)));
  team
    .command("gate")
    .description("say whether a spec is fit to hand to an agent now (exit 1 on BLOCK)")
    .argument("<spec>", "its path")
    .addHelpText("after", examples("squad team gate specs/active/login.md"))
    .action(action(() => import("./gate.ts").then((module) => module.gate)));
  team
    .command("score")
    .description("rank the agents by tasks closed and blockers cleared")
    .option(...SESSION)
    .addHelpText("after", examples("squad team score"))
    .action(action(() => import("./score.ts").then((module) => module.score)));
  team
    .command("wobble")
    .description("find changes outside each agent's task, in its workspace (exit 1 on DRIFT)")
    .option(...SESSION)
    .addHelpText("after", examples("squad team wobble"))
    .action(action(() => import("./wobble.ts").then((module) => module.wobble)));
  team
    .command("report")
    .description("sum up a session")
    .option(...SESSION)
    .addHelpText("after", examples("squad team report", "squad team report --session 2026-02-06T10:00Z"))
    .action(action(() => import("./report.ts").then((module) => module.report)));
}
