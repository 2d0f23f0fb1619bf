import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { chosenSpecs, nextStep, type PathOptions, specCommand } from "./chosen-specs.ts";

export const scan: Handler<PathOptions & { keepMissing?: boolean }> = async (invocation) => {
  const data = await (await chosenSpecs(invocation)).scan({ keepMissing: invocation.options.keepMissing });
  const { scanned, added, updated, unchanged, missing, purged } = data;
  return {
    data,
    view: () => [
      `Scanned ${count(scanned, "spec")}: ${added} added, ${updated} updated, ${unchanged} unchanged, ${missing} missing, ${purged} purged.`,
      missing > purged
        ? nextStep("To see the missing ones", specCommand(invocation, "list", "--include-missing"))
        : nextStep("To look for copies", specCommand(invocation, "duplicates")),
    ],
  };
};
