import type { Command } from "commander";
import { action } from "../../action.ts";
import { examples } from "../../options.ts";

const TASK = ["<task>", "its id, or the end of it, such as T3"] as const;

export function defineSteeringCommands(team: Command): void {
  const define = (name: string, description: string, ...shown: string[]): Command =>
    team
      .command(name)
      .description(description)
      .option("--run <name>", "the run (default: the one under way, else the latest)")
      .addHelpText("after", examples(...shown));
  const steering = (): Promise<typeof import("./steer.ts")> => import("./steer.ts");

  team
    .command("runs")
    .description("list the runs, and the state of their tasks")
    .addHelpText("after", examples("squad team runs"))
    .action(action(() => import("./runs.ts").then((module) => module.runs)));
  define(
    "tell",
    "answer a task's question, interrupt it, or send it back with a message",
    'squad team tell T3 "Use UTC"',
  )
    .argument(...TASK)
    .argument("<text...>", "what its worker should know")
    .action(action(() => steering().then((module) => module.tell)));
  define("retry", "try a failed or stopped task again", "squad team retry T3")
    .argument(...TASK)
    .action(action(() => steering().then((module) => module.retry)));
  define("approve", "let a task that waits for review merge", "squad team approve T3")
    .argument(...TASK)
    .action(action(() => steering().then((module) => module.approve)));
  define("stop", "stop one task or the whole run, and keep the work", "squad team stop T3", "squad team stop")
    .argument("[task]", TASK[1])
    .action(action(() => steering().then((module) => module.stop)));
  define("pause", "start no new task, and let those under way finish", "squad team pause").action(
    action(() => steering().then((module) => module.pause)),
  );
  define("unpause", "let a paused run go on", "squad team unpause").action(
    action(() => steering().then((module) => module.unpause)),
  );
  define("diff", "show a task's changes", "squad team diff T3")
    .argument(...TASK)
    .action(action(() => import("./task-output.ts").then((module) => module.diff)));
  define("logs", "show what a task's worker and checks printed", "squad team logs T3 --follow")
    .argument(...TASK)
    .option("-f, --follow", "go on printing until the task has ended")
    .action(action(() => import("./task-output.ts").then((module) => module.logs)));
}
