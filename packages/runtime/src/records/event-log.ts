import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { RuntimeError } from "@squad/decisions";
import { isMissing, readText } from "@squad/decisions/internal";
import * as v from "valibot";
import type { TeamEvent } from "../events.ts";

const VERSION = 1;
const NAME = "orchestration.log";
const LONGEST_TEXT = 2000;
const Line = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({ version: v.number(), type: v.string(), at: v.string(), agent: v.nullable(v.string()) }),
);

interface LogRotation {
  /** Start a new file each day (UTC). */
  daily: boolean;
  maxBytes: number;
  /** How many earlier files are kept. */
  keep: number;
}

export function appendEvent(stateFolder: string, event: TeamEvent, rotation: LogRotation): void {
  const file = generation(stateFolder, 0);
  const stats = statSync(file, { throwIfNoEntry: false });
  const isOld = rotation.daily && stats && stats.mtime.toISOString().slice(0, 10) < event.at.slice(0, 10);
  if (!stats) mkdirSync(stateFolder, { recursive: true });
  else if (isOld || stats.size >= rotation.maxBytes) rotate(stateFolder, rotation.keep);
  appendFileSync(file, `${JSON.stringify({ version: VERSION, ...shortened(event) })}\n`);
}

function shortened(event: TeamEvent): TeamEvent {
  if (event.type === "tool") return { ...event, diff: undefined, output: undefined };
  return "text" in event ? { ...event, text: event.text.slice(0, LONGEST_TEXT) } : event;
}

function rotate(stateFolder: string, keep: number): void {
  rmSync(generation(stateFolder, keep), { force: true });
  for (let age = keep - 1; age >= 0; age--) {
    try {
      renameSync(generation(stateFolder, age), generation(stateFolder, age + 1));
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  }
}

export interface LogQuery {
  agent?: string | undefined;
  type?: string | undefined;
  since?: Date | undefined;
  /** The most events to give: the latest ones. */
  limit?: number | undefined;
}

/** Oldest first. A line that was cut short is passed over, though the next one follows it with no break. */
export function readEvents(stateFolder: string, { agent, type, since, limit = Infinity }: LogQuery = {}): TeamEvent[] {
  const found: TeamEvent[] = [];
  for (let age = 0; found.length < limit && (age === 0 || existsSync(generation(stateFolder, age))); age++) {
    const file = generation(stateFolder, age);
    for (const text of (readText(file) ?? "").split("\n").reverse()) {
      const line = v.safeParse(Line, text.slice(text.lastIndexOf('{"version":')));
      if (!line.success) continue;
      const { version, ...event } = line.output;
      if (version > VERSION) {
        throw new RuntimeError("newer-format", `${file} was written by a newer Squad. Upgrade Squad to read it.`);
      }
      if (found.length >= limit) break;
      if (agent !== undefined && event.agent?.toLowerCase() !== agent.toLowerCase()) continue;
      if ((type && event.type !== type) || (since && new Date(event.at) < since)) continue;
      found.push(event as TeamEvent);
    }
  }
  return found.reverse();
}

function generation(stateFolder: string, age: number): string {
  return join(stateFolder, age === 0 ? NAME : `${NAME}.${age}`);
}
