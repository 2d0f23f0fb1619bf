import { resolve } from "node:path";
import type { TidyOptions } from "@squad/hygiene";
import type { Handler, Invocation, Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { failures, howToApply, howToUndo } from "../../output/plan-lines.ts";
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
  const { options, args, cwd, json, typed } = invocation;
  if (options.explain !== undefined) return explain(invocation, options.explain);
  if (options.interactive && (json || !process.stdin.isTTY || !process.stdout.isTTY))
    throw new UsageError("--interactive needs a terminal, and no --json. Leave it out, and name the paths to tidy.");
  const specs = await (await invocation.project()).specs();
  const wishes = { ...wishesOf(invocation), paths: args.map((path) => resolve(cwd, path)) };
  let plan = await specs.planTidy(wishes);
  if (options.interactive && changes(plan).length > 0) {
    const { chooseRows } = await import("./choose-rows.ts");
    const chosen = await chooseRows(plan, (except) => specs.planTidy({ ...wishes, except }));
    if (!chosen) return undefined;
    plan = await specs.apply(chosen);
  } else if (options.apply) plan = await specs.apply(plan, { expect: options.expect });

  const { steps: _internal, ...data } = plan;
  const next = changes(plan).length > 0 ? howToApply(typed, plan.planId) : [];
  const closing = plan.applied ? [...failures(plan.failed), ...howToUndo(plan.operation)] : next;
  return {
    data,
    failed: plan.failed.length > 0,
    view: () => [...planView(plan, options.all === true), ...(closing.length > 0 ? ["", ...closing] : [])],
  };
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
