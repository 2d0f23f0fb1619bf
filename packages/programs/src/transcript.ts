import { sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Assignment, UsageLimit, WorkUsage } from "@squad/run";
import type { SessionTotals } from "./usage.ts";

const LONGEST_ACTIVITY = 200;
const LONGEST_LINE = 2000;
const LINES_OF_A_RESULT = 12;
/** The argument that says most about a tool call, best first. */
const TELLING_ARGUMENTS = ["command", "file_path", "pattern", "path", "dir_path", "url", "query", "description"];

interface Listeners extends Pick<Assignment, "folder" | "onOutput" | "onActivity"> {
  onSession(id: string): void;
  mask(text: string): string;
}

/** What one start of a program has said and done. It writes the log as it goes. */
export class Transcript {
  /** Its newest message. */
  answer: string | undefined;
  /** Of this start alone. */
  usage: WorkUsage | undefined;
  readonly totals: SessionTotals = {};
  /** What each of the model's replies used, by its id. It stands in for `usage` if the program is stopped early. */
  readonly replies: Map<string, WorkUsage> = new Map();
  failure: string | undefined;
  limit: UsageLimit | undefined;
  /** Why it is waiting for its model, until it goes on. */
  waitingFor: string | undefined;
  /** Whether the model has answered at all. */
  began = false;
  private unfinished = "";

  constructor(private readonly to: Listeners) {}

  session(id: string): void {
    this.to.onSession(id);
  }

  say(text: string): void {
    if (text.trim() === "") return;
    this.answer = text;
    this.goOn();
    this.to.onOutput(`${this.clean(text).trim()}\n`);
    this.show("message", text);
  }

  /** A piece of a message, which ends at `endMessage`. */
  sayPart(text: string): void {
    if (this.unfinished === "") this.show("message", "Writing an answer");
    this.unfinished += text;
  }

  endMessage(): void {
    const text = this.unfinished;
    this.unfinished = "";
    this.say(text);
  }

  tool(name: string, input?: unknown): void {
    this.endMessage();
    this.goOn();
    const call = this.relative(`${name} ${subjectOf(input)}`);
    this.to.onOutput(`> ${this.oneLine(call, LONGEST_LINE)}\n`);
    this.show("tool", call);
  }

  /** Logs the end of what a tool gave. It is indented, so that no line of it can pass for the agent's own. */
  toolResult(text: string | undefined, failed: boolean): void {
    const lines = this.clean(this.relative(text ?? ""))
      .split("\n")
      .filter((line) => line.trim() !== "");
    const kept = lines.slice(failed ? -LINES_OF_A_RESULT : -1).map((line) => clip(line, LONGEST_ACTIVITY));
    if (lines.length > kept.length) kept.unshift("…");
    if (failed && kept.length === 0) kept.push("It failed.");
    for (const line of kept) this.to.onOutput(`  ${failed ? "!" : "|"} ${line}\n`);
  }

  retry(reason: string): void {
    this.waitingFor = reason;
    const text = `Waiting for the model: ${reason}`;
    this.note(text);
    this.show("retry", text);
  }

  /** The program's words rather than the agent's. */
  note(text: string): void {
    if (text.trim() !== "") this.to.onOutput(`# ${this.oneLine(text, LONGEST_LINE)}\n`);
  }

  fail(cause: string, limit?: UsageLimit): void {
    this.endMessage();
    this.failure = cause;
    this.limit = limit;
    this.note(cause);
  }

  /** Masks before it cuts, as half a secret is not recognised. */
  oneLine(text: string, longest: number): string {
    return clip(this.clean(text).replace(/\s+/g, " ").trim(), longest);
  }

  private goOn(): void {
    this.began = true;
    this.waitingFor = undefined;
  }

  private show(kind: "tool" | "message" | "retry", text: string): void {
    this.to.onActivity?.({ kind, text: this.oneLine(text, LONGEST_ACTIVITY) });
  }

  private relative(text: string): string {
    return text.replaceAll(this.to.folder + sep, "");
  }

  private clean(text: string): string {
    return this.to.mask(stripVTControlCharacters(text).replace(/(?![\n\t])\p{Cc}/gu, ""));
  }
}

function subjectOf(input: unknown): string {
  if (typeof input === "string") return input;
  if (typeof input !== "object" || input === null) return "";
  const fields = input as Record<string, unknown>;
  const candidates = [...TELLING_ARGUMENTS.map((name) => fields[name]), ...Object.values(fields)];
  return candidates.find((value) => typeof value === "string") ?? "";
}

function clip(text: string, longest: number): string {
  return text.length <= longest ? text : `${text.slice(0, longest - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
