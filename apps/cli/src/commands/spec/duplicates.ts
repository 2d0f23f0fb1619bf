import type { Duplicates } from "@squad/hygiene";
import { count, percent } from "@squad/words";
import type { Handler } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, quiet, strong } from "../../output/blocks.ts";
import { chosenSpecs, nextStep, type PathOptions, specCommand } from "./chosen-specs.ts";
import { fixView } from "./fix-view.ts";
import { carryOutOnSpecs } from "./planned.ts";

interface Options extends PathOptions, ApplyOptions {
  threshold?: number;
  fix?: boolean;
  prefer?: string[];
  protect?: string[];
}

export const duplicates: Handler<Options> = async (invocation) => {
  const { threshold, fix, prefer = [], protect = [] } = invocation.options;
  const needsFix = (["apply", "prefer", "protect"] as const).find((name) => name in invocation.options);
  if (needsFix && !fix) throw new UsageError(`--${needsFix} goes with --fix. Add --fix.`);
  const specs = await chosenSpecs(invocation);
  const flags = [
    ...(threshold === undefined ? [] : ["--threshold", `${threshold}`]),
    ...protect.flatMap((glob) => ["--protect", glob]),
  ];
  const fixCommand = (globs: string[]): string =>
    specCommand(
      invocation,
      "duplicates",
      "--fix",
      ...flags,
      ...[...new Set([...prefer, ...globs])].flatMap((glob) => ["--prefer", glob]),
    );
  if (!fix) {
    const data = await specs.duplicates({ threshold });
    return { data, view: () => reportView(data, fixCommand([])) };
  }
  const plan = await specs.planDuplicateFix({ threshold, prefer, protect });
  const outcome = await carryOutOnSpecs(invocation, specs, plan, fixView);
  const suggestion =
    plan.suggestedPrefer.length > 0
      ? [nextStep("To rank the unranked, the first kept", fixCommand(plan.suggestedPrefer))]
      : [];
  return { ...outcome, view: () => [...outcome.view(), ...suggestion] };
};

function reportView({ threshold, identical, similar }: Duplicates, fixCommand: string): Block[] {
  if (identical.length + similar.length === 0) return [`No two specs are ${percent(threshold)} alike or more.`];
  const groups = identical.flatMap((paths) =>
    paths.map((path, index) => [quiet(index === 0 ? `${paths.length} x` : ""), path]),
  );
  return [
    ...(identical.length > 0
      ? [strong(`${count(identical.length, "group")} of identical specs`), { rows: groups, numeric: [0] }, ""]
      : []),
    ...(similar.length > 0
      ? [
          strong(`${count(similar.length, "pair")} of near copies`),
          { rows: similar.map(({ a, b, similarity }) => [percent(similarity), a, b]), numeric: [0] },
          "",
        ]
      : []),
    nextStep("To see which could go", fixCommand),
  ];
}
