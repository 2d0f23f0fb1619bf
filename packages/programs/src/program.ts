import * as v from "valibot";
import type { Transcript } from "./transcript.ts";

/** What one start of a program is to be like. */
export interface Launch {
  /** The program's own id of a session to go on in. */
  session: string | undefined;
  model: string | undefined;
  /** The user's own arguments. */
  args: string[];
  /** What it may run besides its work on files: these commands, each with any further arguments; or any command. */
  commands: string[] | "any";
  environment: NodeJS.ProcessEnv;
  /** An empty folder outside the worktree, removed when the program has ended. */
  scratch: string;
}

/** All that differs between the programs. Each reads its prompt from stdin and prints one JSON event on each line. */
export interface Program {
  title: string;
  npmPackage: string;
  givesCost: boolean;
  commandLine(launch: Launch, transcript: Transcript): string[];
  /** The first that fits an event takes it. */
  events: EventReader[];
  /** Reads a line of stderr or of plain text. True keeps it out of the log. */
  readText?(line: string, transcript: Transcript): boolean;
  afterExit?(exit: { status: number | null; scratch: string }, transcript: Transcript): void;
}

/** False if the event is not one of its own. */
export type EventReader = (event: unknown, transcript: Transcript) => boolean;

/** Reads the events whose `type` fits, and that have these fields. */
export function on<Fields extends v.ObjectEntries>(
  type: string | RegExp,
  fields: Fields,
  read: (event: v.InferOutput<v.ObjectSchema<Fields, undefined>>, transcript: Transcript) => void,
): EventReader {
  const typed = v.object({ type: typeof type === "string" ? v.literal(type) : v.pipe(v.string(), v.regex(type)) });
  const schema = v.object(fields);
  return (event, transcript) => {
    if (!v.is(typed, event)) return false;
    const parsed = v.safeParse(schema, event);
    if (!parsed.success) return false;
    read(parsed.output, transcript);
    return true;
  };
}

/** Passes over events that say nothing that a person wants in a log. */
export function skip(type: string | RegExp, fields: v.ObjectEntries = {}): EventReader {
  return on(type, fields, () => {});
}

/** A field that may be missing or odd without spoiling its event. */
export function maybe<T>(schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T | undefined> {
  return v.fallback(v.optional(schema), undefined);
}

export const amount = v.fallback(v.pipe(v.number(), v.minValue(0), v.maxValue(1e15)), 0);

/** A flag and its value, or nothing. */
export function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`${name}=${value}`];
}
