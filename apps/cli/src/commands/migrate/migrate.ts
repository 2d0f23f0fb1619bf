import { ConfigError } from "@squad/config";
import { type Migration, planMigration } from "@squad/scaffold";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { carryOut } from "../../carry-out.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, command, good, quiet, strong } from "../../output/blocks.ts";
import { changeTable, paragraphs, warningLines } from "./view.ts";

const FINISHED = [
  good("Migrated. The old files are all still there."),
  [
    "Check the team with ",
    command("squad doctor"),
    ", then remove the old layout with ",
    command("squad cleanup"),
    ".",
  ],
];
const UNFINISHED = [["Put right what is named below, then finish with: ", command("squad migrate --apply")]];

export const migrate: Handler<ApplyOptions & { format?: "ts" | "json" }> = async (invocation) => {
  const project = await invocation.project();
  const migration = await planMigration(project.root, { format: invocation.options.format });
  const { plan, changes, agents, routes, warnings } = migration;
  const outcome = await carryOut(invocation, plan, {
    data: { changes, agents, routes, warnings },
    shown: view(migration),
    done: (items) => (items < changes.length ? UNFINISHED : FINISHED),
  });
  if (invocation.options.apply && changes.length > 0 && !outcome.failed) {
    // Loading also writes the types that an editor needs for the config.
    await project.config().catch((error: unknown) => {
      if (!(error instanceof ConfigError)) throw error;
      for (const { file, message, fix } of error.problems) {
        const warning = `The team does not load yet. ${file}: ${message} ${fix}`;
        warnings.push(warning);
        invocation.warn(warning);
      }
    });
  }
  return outcome;
};

function view({ agents, routes, warnings, changes }: Migration): Block[] {
  if (changes.length === 0) {
    const next = ["To see whether old files are left: ", command("squad cleanup")];
    return paragraphs(warningLines(warnings), [
      "There is nothing to migrate: the new layout holds the whole team.",
      next,
    ]);
  }
  const summary = `${count(agents.length, "agent")} and ${count(routes.length, "route")}`;
  const team = {
    head: ["Agent", "Role", "Model", "Routes"],
    numeric: [3],
    rows: agents.map(({ name, role, model }) => [
      name,
      role ?? "",
      model ?? quiet("default"),
      String(routes.filter(({ agent }) => agent === name).length),
    ]),
  };
  return paragraphs([strong(summary), team], [changeTable(changes)], warningLines(warnings));
}
