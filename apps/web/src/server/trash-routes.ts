import type { Project } from "@squad/project";
import { Hono } from "hono";
import * as v from "valibot";
import { bodyOf, Name } from "./input.ts";

export function trashRoutes(project: Project): Hono {
  return new Hono()
    .get("/trash", async (context) => context.json(await (await project.trash()).list()))
    .post("/undo", async (context) => {
      const { operation } = await bodyOf(context, v.object({ operation: Name }));
      const { payload: _, ...result } = await project.undo(operation);
      return context.json(result);
    });
}
