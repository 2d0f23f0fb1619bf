import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "@squad/project";
import type { RunLogEvent } from "@squad/run";
import type { RunNews } from "../protocol.ts";

const POLL_MS = 150;
const LONGEST_WAIT_MS = 5000;

/** What the page has. */
export interface Known {
  cursors: [run: string, cursor: number][];
  /** The `listId` of the last answer. */
  list: string;
  /** A run that the person has chosen. */
  run?: string | undefined;
}

/** Answers as soon as there is something that the page lacks, and after a few seconds anyway, to show that it is live. */
export async function waitForNews(project: Project, known: Known, signal: AbortSignal): Promise<RunNews> {
  const deadline = Date.now() + LONGEST_WAIT_MS;
  for (;;) {
    const news = await readNews(project, known);
    const isNew = news.listId !== known.list || news.states.length + news.events.length > 0;
    if (isNew || signal.aborted || Date.now() > deadline) return news;
    await sleep(POLL_MS);
  }
}

async function readNews(project: Project, { cursors, run: chosen }: Known): Promise<RunNews> {
  const all = await project.runs();
  const runs = all.map(({ status, state }) => ({ name: state.name, status }));
  const news: RunNews = {
    runs,
    listId: createHash("sha256").update(JSON.stringify(runs)).digest("base64url"),
    states: [],
    events: [],
  };
  const known = new Map(cursors);
  for (const [place, { status, state }] of all.entries()) {
    const cursor = known.get(state.name);
    const isWanted = place === 0 || state.name === chosen || status === "running" || status === "paused";
    // A cursor that is ahead is from an earlier run of the same name.
    if (cursor === undefined ? isWanted : cursor > state.cursor) news.states.push(state);
    else if (cursor !== undefined && cursor < state.cursor)
      news.events.push({ run: state.name, events: await eventsAfter(project, state.name, cursor) });
  }
  return news;
}

async function eventsAfter(project: Project, run: string, after: number): Promise<RunLogEvent[]> {
  for await (const events of project.followRun(run, { after })) return events;
  return [];
}
