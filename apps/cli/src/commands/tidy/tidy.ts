import { resolve } from "node:path";
import type { TidyItem, TidyOptions, TidyPlan } from "@squad/hygiene";
import type { Handler, Invocation, Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import type { Block } from "../../output/blocks.ts";
import { carryOutOnSpecs } from "../spec/planned.ts";
import { explanation } from "./explanation.ts";
import { changes, planView } from "./view.ts";

interface Options extends ApplyOptions {
  explain?: string;
  interactive?: boolean;
  delete?: boolean;
  include?: "abandoned";
  olderThan?: string;
  all?: boolean;
}

export const tidy: Handler<Options> = async (invocation) => {
  const { options, args, cwd, json } = invocation;
  if (options.explain !== undefined) return explain(invocation, options.explain);
  if (options.interactive && (json || !process.stdin.isTTY || !process.stdout.isTTY))
    throw new UsageError("--interactive needs a terminal, and no --json. Leave it out, and name the paths to tidy.");
  const specs = await (await invocation.project()).specs();
  const wishes = { ...wishesOf(invocation), paths: args.map((path) => resolve(cwd, path)) };
  const plan = await specs.planTidy(wishes);
  const view = (shown: TidyPlan): Block[] => planView(shown, options.all === true);
  if (!options.interactive || changes(plan).length === 0) return carryOutOnSpecs(invocation, specs, plan, view);
  invocation.clearProgress();
  const unticked = await (await import("./untick.ts")).untick(changes(plan));
  if (!unticked) return undefined;
  const items = plan.items.map(
    (item): TidyItem => (unticked.has(item.path) ? { ...item, action: "keep", to: null } : item),
  );
  return carryOutOnSpecs({ ...invocation, options: { apply: true } }, specs, { ...plan, items }, view);
};

async function explain(invocation: Invocation<Options>, path: string): Promise<Outcome> {
  const specs = await (await invocation.project()).specs();
  const { items } = await specs.planTidy({ ...wishesOf(invocation), paths: [resolve(invocation.cwd, path)] });
  if (items.length === 0)
    throw new UsageError(`There is no verdict on ${path}. Name a Markdown file that git does not ignore.`);
  return {
    data: { items },
    view: () => items.flatMap((item, index) => [...(index > 0 ? [""] : []), ...explanation(item)]),
  };
}

function wishesOf({ options }: Invocation<Options>): TidyOptions {
  return {
    olderThan: options.olderThan,
    delete: options.delete,
    include: options.include && [options.include],
  };
}
