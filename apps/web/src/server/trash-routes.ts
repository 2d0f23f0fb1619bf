import { Hono } from "hono";
import * as v from "valibot";
import type { Afresh } from "./afresh.ts";
import { bodyOf, Name } from "./input.ts";

export function trashRoutes(afresh: Afresh): Hono {
  return new Hono()
    .get("/trash", async (context) => context.json(await afresh(async (project) => (await project.trash()).list())))
    .post("/undo", async (context) => {
      const { operation } = await bodyOf(context, v.object({ operation: Name }));
      const { payload: _, ...result } = await afresh((project) => project.undo(operation));
      return context.json(result);
    });
}
