import type { Project } from "@squad/project";
import { Hono } from "hono";
import * as v from "valibot";
import { bodyOf, Name, queryOf } from "./input.ts";
import { readLogWindow } from "./read-log.ts";
import { waitForNews } from "./run-news.ts";

const Place = v.optional(v.pipe(v.string(), v.digits(), v.transform(Number), v.safeInteger()));
const Task = v.object({ run: Name, task: Name });
const Known = v.object({
  cursors: v.optional(
    v.pipe(v.string(), v.parseJson(), v.array(v.tuple([Name, v.pipe(v.number(), v.safeInteger(), v.minValue(0))]))),
    "[]",
  ),
  list: v.optional(v.string(), ""),
  run: v.optional(Name),
});
const Steering = v.object({
  run: Name,
  request: v.variant("type", [
    v.object({ type: v.literal("tell"), task: Name, text: v.pipe(v.string(), v.nonEmpty()) }),
    v.object({ type: v.picklist(["retry", "approve"]), task: Name }),
    v.object({ type: v.literal("stop"), task: v.optional(Name) }),
    v.object({ type: v.picklist(["pause", "unpause"]) }),
  ]),
});

/** A request names a run and a task, never a file: the library says where their files are. */
export function runRoutes(project: Project): Hono {
  return new Hono()
    .get("/runs", async (context) =>
      context.json(await waitForNews(project, queryOf(context, Known), context.req.raw.signal)),
    )
    .get("/prompt", async (context) => {
      const { run, task } = queryOf(context, Task);
      return context.json((await project.runTask(task, { run })).prompt);
    })
    .get("/log", async (context) => {
      const { run, task, ...place } = queryOf(context, v.object({ ...Task.entries, from: Place, to: Place }));
      return context.json(await readLogWindow((await project.runTask(task, { run })).logFile, place));
    })
    .get("/diff", async (context) => {
      const { run, task } = queryOf(context, Task);
      return context.json(await project.runDiff(task, { run }));
    })
    .post("/steer", async (context) => {
      const { run, request } = await bodyOf(context, Steering);
      await project.steer(request, { run });
      return context.json({});
    });
}
