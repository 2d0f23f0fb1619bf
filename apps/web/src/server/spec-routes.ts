import { SquadError } from "@squad/errors";
import type { TidyItem } from "@squad/hygiene";
import type { Project } from "@squad/project";
import { Hono } from "hono";
import * as v from "valibot";
import type { ShownPlan, Tidied } from "../protocol.ts";
import type { Afresh } from "./afresh.ts";
import { bodyOf, Name, queryOf } from "./input.ts";
import { readSpecText } from "./read-spec.ts";

const Choice = v.object({ planId: Name, unticked: v.array(Name) });

export function specRoutes(root: string, afresh: Afresh): Hono {
  return new Hono()
    .get("/tidy", async (context) => {
      const { items, mend, planId } = await afresh(async (project) => (await project.specs()).planTidy());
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

/** Applies the plan that the page showed, less the rows that were unticked, and nothing that it did not show. */
async function tidy(project: Project, { planId, unticked }: v.InferOutput<typeof Choice>): Promise<Tidied> {
  const specs = await project.specs();
  const whole = await specs.planTidy();
  if (whole.planId !== planId)
    throw new SquadError("plan-changed", "The project has changed, so nothing was done. Look at the new plan.");
  const acts = ({ action }: TidyItem): boolean => action === "archive" || action === "remove";
  const kept = whole.items.filter((item) => !acts(item)).map(({ path }) => path);
  const plan = unticked.length > 0 ? await specs.planTidy({ except: [...unticked, ...kept] }) : whole;
  const { operation, failed } = await specs.apply(plan);
  return { operation, failed, planned: plan.items.filter(acts).length };
}
