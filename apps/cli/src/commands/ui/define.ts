import { type Command, InvalidArgumentError } from "commander";
import { action } from "../../action.ts";
import { examples } from "../../options.ts";

export function define(program: Command): void {
  program
    .command("ui")
    .description("see and steer runs, specs and the trash on a live page")
    .option("--port <n>", "the port on 127.0.0.1 (default: 0, which picks a free one)", portNumber)
    .option("--open", "open the page in your browser")
    .addHelpText("after", examples("squad ui --open", "squad ui --port 4700"))
    .action(action(() => import("./ui.ts").then((module) => module.ui)));
}

function portNumber(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(value);
}
