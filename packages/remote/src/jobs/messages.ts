import type { WorkActivity } from "@squad/run";
import type { AttemptRequest, AttemptResult, Rival } from "@squad/run/internal";
import * as v from "valibot";
import { RemoteError } from "../remote-error.ts";
import type { RunPlace } from "../transport.ts";

/** The version of all that a run and a worker tell each other. */
export const PROTOCOL = 1;

/** One attempt, for one agent. It holds no command line, and nothing of the run's environment. */
export interface AttemptJob {
  type: "attempt";
  run: RunPlace;
  request: AttemptRequest;
  /** The task's earlier work, to go on from. */
  start: string | null;
  /** The task's work as the run's log had it when this was sent. */
  recorded: string | null;
  rivals: Rival[];
  /** Milliseconds. */
  timeout: number | null;
  /** How many milliseconds lie between pushes of the work so far. */
  pushEvery: number;
  /** The task has a box or a status in one of the project's files. */
  hasBox: boolean;
}

/** `push` asks for a job's work so far. */
export type ToWorker = AttemptJob | { type: "interrupt" | "push"; job: string } | { type: "run-ended"; run: string };

export interface Delivery {
  type: "result";
  result: AttemptResult;
  /** The work changes files that its task does not declare. */
  mayStray: boolean;
  /** Each note for the decisions' inbox, in base64, by its path there. */
  decisions: Record<string, string>;
  /** Commits that the agent reset away or stashed. They are pushed, and not to be merged. */
  setAside: string[];
}

export type Answer = Delivery | { type: "fault"; message: string };

/** What a worker says while it works. */
export type Report =
  | { type: "log"; text: string }
  | { type: "activity"; activity: WorkActivity | null }
  | { type: "session"; session: string }
  /** The work so far is on the remote. */
  | { type: "pushed"; commit: string };

// Only what becomes part of a path or an argument of git is checked in full.
const Commit = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));
const Name = v.pipe(v.string(), v.regex(/^\w[\w-]*$/));
const Branch = v.pipe(v.string(), v.regex(/^\w[\w/-]*$/));
const SCHEMAS = {
  toWorker: v.variant("type", [
    v.looseObject({
      type: v.literal("attempt"),
      run: v.object({ name: Name, branch: Branch }),
      request: v.looseObject({
        task: v.looseObject({ key: Name }),
        agent: v.string(),
        onto: v.array(Commit),
        under: v.optional(v.array(Commit)),
      }),
      start: v.nullable(Commit),
    }),
    v.object({ type: v.literal("interrupt"), job: v.string() }),
    v.object({ type: v.literal("push"), job: v.string() }),
    v.object({ type: v.literal("run-ended"), run: Name }),
  ]),
  answer: v.variant("type", [
    v.object({
      type: v.literal("result"),
      result: v.looseObject({ work: v.nullable(v.object({ commit: Commit, base: Commit })) }),
      mayStray: v.boolean(),
      decisions: v.record(v.string(), v.string()),
      setAside: v.optional(v.array(Commit), []),
    }),
    v.object({ type: v.literal("fault"), message: v.string() }),
  ]),
  reports: v.array(
    v.variant("type", [
      v.looseObject({ type: v.picklist(["log", "activity", "session"]) }),
      v.object({ type: v.literal("pushed"), commit: Commit }),
    ]),
  ),
};

interface Messages {
  toWorker: ToWorker;
  answer: Answer;
  reports: Report[];
}

/** It travels as text, since PostgreSQL's own JSON cannot hold every string. The store would double a U+FFFF. */
export function encode(message: Messages[keyof Messages]): string {
  return JSON.stringify({ version: PROTOCOL, message }).replaceAll("\uffff", "\\uffff");
}

export function decode<Kind extends keyof Messages>(kind: Kind, text: string): Messages[Kind] {
  try {
    const Envelope = v.object({ version: v.literal(PROTOCOL), message: SCHEMAS[kind] });
    return v.parse(Envelope, JSON.parse(text)).message as Messages[Kind];
  } catch {
    throw new RemoteError("job-unreadable", "A job cannot be read. Use the same version of Squad on every machine.");
  }
}
