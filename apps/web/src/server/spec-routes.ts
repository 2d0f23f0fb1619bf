import { SquadError } from "@squad/errors";
import type { TidyItem, TidyOptions } from "@squad/hygiene";
import type { Project } from "@squad/project";
import { Hono } from "hono";
import * as v from "valibot";
import type { ShownPlan, Tidied, TidyWishes } from "../protocol.ts";
import type { Afresh } from "./afresh.ts";
import { bodyOf, Name, queryOf } from "./input.ts";
import { readSpecText } from "./read-spec.ts";

const Wishes = v.object({ include: v.optional(v.literal("abandoned")), olderThan: v.optional(Name) });
const Choice = v.object({ ...Wishes.entries, planId: Name, unticked: v.array(Name) });

export function specRoutes(root: string, afresh: Afresh): Hono {
  return new Hono()
    .get("/tidy", async (context) => {
      const options = optionsOf(queryOf(context, Wishes));
      const { items, mend, planId } = await afresh(async (project) => (await project.specs()).planTidy(options));
      return context.json({ items, mend, planId } satisfies ShownPlan);
    })
    .post("/tidy", async (context) => {
      const choice = await bodyOf(context, Choice);
      return context.json(await afresh((project) => tidy(project, choice)));
    })
    .get("/spec", (context) => {
      const { path, file } = queryOf(context, v.object({ path: Name, file: v.optional(Name) }));
      return context.json(readSpecText(root, path, file));
    });
}

function optionsOf({ include, olderThan }: TidyWishes): TidyOptions {
  return { include: include && [include], olderThan };
}

/** Applies the plan that the page showed, less the rows that were unticked, and nothing that it did not show. */
async function tidy(project: Project, { planId, unticked, ...wishes }: v.InferOutput<typeof Choice>): Promise<Tidied> {
  const specs = await project.specs();
  const options = optionsOf(wishes);
  const whole = await specs.planTidy(options);
  if (whole.planId !== planId)
    throw new SquadError("plan-changed", "The project has changed, so nothing was done. Look at the new plan.");
  const acts = ({ action }: TidyItem): boolean => action === "archive" || action === "remove";
  const kept = whole.items.filter((item) => !acts(item)).map(({ path }) => path);
  const plan = unticked.length > 0 ? await specs.planTidy({ ...options, except: [...unticked, ...kept] }) : whole;
  const { operation, failed } = await specs.apply(plan);
  return { operation, failed, planned: plan.items.filter(acts).length };
}
