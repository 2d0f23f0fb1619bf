import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import { command, type Span, strong } from "../../output/blocks.ts";
import { chosenSpecs, type PathOptions, specCommand } from "./chosen-specs.ts";

export const summary: Handler<PathOptions> = async (invocation) => {
  const [first] = invocation.args;
  if (first && !existsSync(resolve(invocation.cwd, first))) {
    throw new UsageError(`${first} is neither a spec command nor a path that exists.\nSee: squad spec --help`);
  }
  const project = await invocation.project();
  const summed = await (await chosenSpecs(invocation)).summary();
  const data = { ...summed, progressFiles: (await project.progressFiles()).length };
  const { ages, duplicates, cleanup, volatility, progressFiles } = data;
  const copies = duplicates.identical + duplicates.similar;
  const steps: [unknown, string, string][] = [
    [true, "squad tidy", "plan to put away finished work and reports"],
    [
      duplicates.removable,
      specCommand(invocation, "duplicates", "--fix"),
      `plan to remove ${count(duplicates.removable, "copy", "copies")}`,
    ],
    [copies && !duplicates.removable, specCommand(invocation, "duplicates"), "see the copies"],
    [
      cleanup?.removable,
      specCommand(invocation, "cleanup", "--older-than", cleanup?.olderThan ?? ""),
      `plan to remove ${count(cleanup?.removable ?? 0, "old file")}`,
    ],
    [volatility.high + volatility.medium, specCommand(invocation, "volatility"), "see what keeps changing"],
    [progressFiles, "squad progress list", "see the progress files"],
    [true, specCommand(invocation, "check"), "look for broken links and drift"],
  ];
  const old = cleanup
    ? `${count(cleanup.removable, "file")} could go, ${cleanup.protected} protected`
    : "unknown until the tasks can be read";
  const levels = Object.entries(volatility)
    .filter(([, amount]) => amount > 0)
    .sort(([, a], [, b]) => b - a);
  const rows: Span[][] = [
    ["Age", `${ages.fresh} fresh, ${ages.aging} aging, ${ages.stale} stale, ${ages.ancient} ancient`],
    [
      "Copies",
      copies
        ? `${count(duplicates.identical, "identical group")}, ${count(duplicates.similar, "near pair")}; ${duplicates.removable} could go`
        : "none",
    ],
    ["Over 90 days", old],
    ["Volatility", levels.map(([level, amount]) => count(amount, level, level)).join(", ") || "none"],
    ...(progressFiles > 0 ? [["Progress files", `${progressFiles} left by agent sessions`]] : []),
  ];
  return {
    data,
    view: () => [
      strong(count(data.specs, "spec")),
      { rows },
      "",
      strong("Next"),
      { rows: steps.filter(([wanted]) => wanted).map(([, line, purpose]) => [command(line), purpose]) },
    ],
  };
};
