import type { Command } from "commander";

interface Area {
  heading: string;
  commands: string[];
  load(): Promise<{ define(program: Command): void }>;
}

const AREAS: Area[] = [
  { heading: "Specs:", commands: ["tidy"], load: () => import("./tidy/define.ts") },
  { heading: "Specs:", commands: ["spec"], load: () => import("./spec/define.ts") },
  { heading: "Specs:", commands: ["report"], load: () => import("./report/define.ts") },
  { heading: "Progress files:", commands: ["progress", "hook"], load: () => import("./hook/define.ts") },
  { heading: "Setting up:", commands: ["init", "add", "upgrade"], load: () => import("./scaffold/define.ts") },
  {
    heading: "Setting up:",
    commands: ["config", "route", "status", "doctor"],
    load: () => import("./config/define.ts"),
  },
  { heading: "Setting up:", commands: ["migrate", "cleanup"], load: () => import("./migrate/define.ts") },
  {
    heading: "Working as a team:",
    commands: ["start", "decisions", "log", "usage"],
    load: () => import("./start/define.ts"),
  },
  { heading: "Working as a team:", commands: ["task", "agent", "team"], load: () => import("./team/define.ts") },
  { heading: "Working as a team:", commands: ["ui"], load: () => import("./ui/define.ts") },
  { heading: "Working as a team:", commands: ["worker"], load: () => import("./worker/define.ts") },
  { heading: "Working as a team:", commands: ["store"], load: () => import("./store/define.ts") },
  { heading: "Working as a team:", commands: ["mcp"], load: () => import("./mcp/define.ts") },
  { heading: "Taking things back:", commands: ["undo", "trash"], load: () => import("./undo/define.ts") },
];

/** Definitions import no library. Even so, a command line that starts with a command loads only that command's area. */
export async function defineCommands(program: Command, firstWord = ""): Promise<void> {
  const chosen = AREAS.filter(({ commands }) => commands.includes(firstWord));
  for (const { heading, load } of chosen.length > 0 ? chosen : AREAS)
    (await load()).define(program.commandsGroup(heading));
  program.helpCommand(false);
}
