import type { Command } from "commander";
import { action } from "../../action.ts";
import { examples, withApply } from "../../options.ts";
import { withInitOptions } from "./init/options.ts";

export function define(program: Command): void {
  withInitOptions(program.command("init"))
    .addHelpText("after", examples("squad init", "squad init --yes --team standard --workflows"))
    .action(action(() => import("./init/init.ts").then((m) => m.init)));

  const add = program
    .command("add")
    .description("add an agent, a skill or a workflow")
    .addHelpText("after", examples("squad add agent security", "squad add skill code-review", "squad add workflow ci"));
  add
    .command("agent")
    .description("write a charter for a new agent")
    .argument("[name]", "a built-in role, or any other name for an outline (without one: list the roles)")
    .option("--role <role>", "a built-in role to take the charter from, or a title of your own")
    .addHelpText("after", '\nTo track an outside agent that needs no charter, see "squad agent register".')
    .addHelpText("after", examples("squad add agent security", "squad add agent ada --role tester"))
    .action(action(() => import("./add.ts").then((m) => m.agent)));
  add
    .command("skill")
    .description("write a skill: a method that agents read when they need it")
    .argument("[name]", "a built-in skill, or any other name for an outline (without one: list the skills)")
    .addHelpText("after", examples("squad add skill code-review"))
    .action(action(() => import("./add.ts").then((m) => m.skill)));
  add
    .command("workflow")
    .description("write a GitHub Actions workflow")
    .argument("[name]", "ci, hygiene or worker (without one: list the workflows)")
    .addHelpText("after", examples("squad add workflow hygiene"))
    .action(action(() => import("./add.ts").then((m) => m.workflow)));

  withApply(program.command("upgrade"))
    .description("refresh the files that Squad wrote and nobody has edited")
    .addHelpText("after", examples("squad upgrade", "squad upgrade --apply"))
    .action(action(() => import("./upgrade.ts").then((m) => m.upgrade)));
}
