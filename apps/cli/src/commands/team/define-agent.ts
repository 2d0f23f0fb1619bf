import type { Command } from "commander";
import { action } from "../../action.ts";
import { examples } from "../../options.ts";

export function defineAgentCommands(program: Command): void {
  const agent = program
    .command("agent")
    .description("register agents, and follow their states")
    .helpCommand(false)
    .addHelpText("after", examples("squad agent register ada", "squad agent list"));
  agent
    .command("register")
    .description("let an agent claim tasks, or change its details (for one with a charter: squad add agent)")
    .argument("<name>", "the agent")
    .option("--role <role>", "what it does")
    .option("--rig <name>", "the group that it belongs to")
    .option("--workspace <dir>", "the folder that it works in, for squad team wobble")
    .addHelpText("after", examples("squad agent register ada --workspace ../ada"))
    .action(action(() => import("./agent.ts").then((module) => module.register)));
  agent
    .command("state")
    .description("move an agent to another state")
    .argument("<name>", "the agent")
    .argument("<state>", "idle, spawning, running, working, stuck, done, stopped or dead")
    .addHelpText("after", examples("squad agent state ada stuck", "squad agent state ada running"))
    .action(action(() => import("./agent.ts").then((module) => module.state)));
  agent
    .command("heartbeat")
    .description("say that an agent is alive")
    .argument("<name>", "the agent")
    .addHelpText("after", examples("squad agent heartbeat ada"))
    .action(action(() => import("./agent.ts").then((module) => module.heartbeat)));
  agent
    .command("show")
    .description("show an agent")
    .argument("<name>", "the agent")
    .addHelpText("after", examples("squad agent show ada"))
    .action(action(() => import("./agent.ts").then((module) => module.show)));
  agent
    .command("remove")
    .description("forget an agent, and keep its history")
    .argument("<name>", "the agent")
    .addHelpText("after", examples("squad agent remove worker-4"))
    .action(action(() => import("./agent.ts").then((module) => module.remove)));
  agent
    .command("list")
    .description("list the agents")
    .option("--rig <name>", "only those of this rig")
    .addHelpText("after", examples("squad agent list"))
    .action(action(() => import("./agent.ts").then((module) => module.list)));
}
