import { appendFileSync, statSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { createMasker, type MaskedStream } from "@squad/mask";

const TAIL_LENGTH = 16_000;
const LONGEST_LINE = 64_000;
const LARGEST_LOG = 20 * 1024 * 1024;

/** What one job prints, added to the log of each of its tasks. Secrets are masked, and colours dropped. */
export class TaskLog {
  readonly #masker = createMasker({ environment: process.env });
  readonly #stream: MaskedStream = this.#masker.stream();
  #unfinishedLine = "";
  #tail = "";
  #room: number;
  #leftOut = 0;

  constructor(
    private readonly files: readonly string[],
    private readonly onLine?: (line: string) => void,
  ) {
    this.#room =
      LARGEST_LOG - Math.max(0, ...files.map((file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0));
  }

  /** Text as it may be stored and shown. */
  readonly clean = (text: string): string => this.#masker.mask(stripVTControlCharacters(text));

  /** Starts a new part, to which `tail` then refers. */
  heading(text: string): void {
    this.tail();
    this.#append(`\n== ${new Date().toISOString()} ${this.clean(text)}\n`);
    this.#tail = "";
  }

  /** Text is held until its line ends, so that a colour code is never cut in two. */
  readonly write = (text: string): void => {
    const held = this.#unfinishedLine + text;
    const end = held.length > LONGEST_LINE ? held.length : Math.max(held.lastIndexOf("\n"), held.lastIndexOf("\r")) + 1;
    this.#unfinishedLine = held.slice(end);
    if (end > 0) this.#add(this.#stream.push(stripVTControlCharacters(held.slice(0, end))));
  };

  /** Ends the present part, and gives its end. A full log still gets that. */
  tail(): string {
    this.#add(this.#stream.push(stripVTControlCharacters(this.#unfinishedLine)) + this.#stream.end());
    this.#unfinishedLine = "";
    if (this.#leftOut > this.#tail.length) this.#append("\n[The log is full, so only the end of this part is kept.]\n");
    if (this.#leftOut > 0) this.#append(this.#tail.slice(-this.#leftOut));
    this.#leftOut = 0;
    return this.#tail;
  }

  #add(text: string): void {
    if (text === "") return;
    this.#room -= Buffer.byteLength(text);
    if (this.#room >= 0) this.#append(text);
    else this.#leftOut += text.length;
    this.#tail = (this.#tail + text).slice(-TAIL_LENGTH);
    const line = this.onLine && text.split(/[\r\n]/).findLast((each) => each.trim() !== "");
    if (line) this.onLine?.(line.trim());
  }

  #append(text: string): void {
    for (const file of this.files) {
      try {
        appendFileSync(file, text);
      } catch {
        // A log that cannot be written is no reason to stop the work.
      }
    }
  }
}
