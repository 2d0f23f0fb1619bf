import type { Program } from "./program.ts";
import type { Transcript } from "./transcript.ts";

const LONGEST_EVENT = 32 * 1024 * 1024;
const LINES_KEPT = 50;

/** Reads one of a program's two outputs, in pieces of any size. What it does not understand goes to the log. */
export class OutputReader {
  /** The last lines that were no event. */
  readonly text: string[] = [];
  private line = "";
  private tooLong = false;

  constructor(
    private readonly program: Program,
    private readonly transcript: Transcript,
    private readonly hasEvents: boolean,
  ) {}

  write(piece: string): void {
    for (const [index, part] of piece.split("\n").entries()) {
      if (index > 0) this.endLine();
      this.tooLong ||= this.line.length + part.length > LONGEST_EVENT;
      this.line = this.tooLong ? "" : this.line + part;
    }
  }

  endLine(): void {
    const line = this.line.trimEnd();
    if (this.tooLong) this.transcript.note("A line of over 32 MB is left out.");
    this.line = "";
    this.tooLong = false;
    if (line === "") return;
    const event = this.hasEvents ? eventIn(line) : undefined;
    if (event && this.program.events.some((read) => read(event, this.transcript))) return;
    if (!event && this.program.readText?.(line, this.transcript)) return;
    this.transcript.note(line);
    if (!event && this.text.push(line) > LINES_KEPT) this.text.shift();
  }
}

function eventIn(line: string): object | undefined {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line.trimStart()) : undefined;
  } catch {
    return undefined;
  }
}
