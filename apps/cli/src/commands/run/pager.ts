import { messageOf } from "@squad/errors";
import { bad, good, type Line, quiet, type Span, strong } from "../../output/blocks.ts";
import type { Room } from "../../output/live.ts";
import { printable } from "../../output/printable.ts";
import { wrap } from "../../output/render.ts";

const REREAD_MS = 1000;
const MOST_CHARACTERS = 200_000;

export interface PagedText {
  title: string;
  /** The command that prints all of it. */
  command: string;
  /** A log opens at its end, and grows. A diff opens at its start, in colour. */
  kind: "log" | "diff";
  /** Gives at least the first or last `most` characters. */
  read(most: number): Promise<string>;
}

/** A task's diff or log, a screen at a time. */
export class Pager {
  #text: string | undefined;
  #wrapped: { columns: number; lines: Span[] } | undefined;
  /** Infinity keeps to the end. */
  #top: number;
  #height = 1;
  #readAt = 0;

  constructor(private readonly source: PagedText) {
    this.#top = source.kind === "log" ? Number.POSITIVE_INFINITY : 0;
  }

  scroll(key: string): void {
    const [page, all] = [this.#height, Number.POSITIVE_INFINITY];
    const moves = { up: -1, k: -1, down: 1, j: 1, pageup: -page, b: -page, pagedown: page, space: page };
    const move = new Map(Object.entries({ ...moves, home: -all, g: -all, end: all, G: all })).get(key) ?? 0;
    const top = Math.max(0, Math.min(this.#top, this.#lastTop()) + move);
    this.#top = top >= this.#lastTop() ? all : top;
  }

  lines({ columns, rows }: Room): Line[] {
    const { title, kind } = this.source;
    if (this.#readAt === 0 || (this.#top === Number.POSITIVE_INFINITY && kind === "log")) void this.#read();
    if (this.#text === undefined) return [strong(title)];
    if (this.#wrapped?.columns !== columns) this.#wrapped = { columns, lines: this.#wrap(this.#text, columns) };
    const { lines } = this.#wrapped;
    this.#height = Math.max(1, rows - 1);
    const top = Math.min(this.#top, this.#lastTop());
    const shown = lines.slice(top, top + this.#height);
    const place = shown.length < lines.length ? `, lines ${top + 1} to ${top + shown.length} of ${lines.length}` : "";
    return [[strong(title), quiet(place)], ...shown].slice(-rows);
  }

  #lastTop(): number {
    return Math.max(0, (this.#wrapped?.lines.length ?? 0) - this.#height);
  }

  async #read(): Promise<void> {
    if (Date.now() < this.#readAt) return;
    this.#readAt = Number.POSITIVE_INFINITY;
    const text = await this.source.read(MOST_CHARACTERS + 1).catch(messageOf);
    if (text !== this.#text) [this.#text, this.#wrapped] = [text, undefined];
    this.#readAt = Date.now() + REREAD_MS;
  }

  #wrap(text: string, columns: number): Span[] {
    const { kind, command } = this.source;
    const rest = `… For all of it: ${command}`;
    const part =
      kind === "log" ? `${rest}\n${text.slice(-MOST_CHARACTERS)}` : `${text.slice(0, MOST_CHARACTERS)}\n${rest}`;
    return ((text.length > MOST_CHARACTERS ? part : text).trimEnd() || "Nothing so far.")
      .split(/\r?\n/)
      .flatMap((line) => {
        const parts = wrap(printable(line.replaceAll("\t", "    ")), columns, { trim: false, wordWrap: false });
        const tone = kind === "diff" && DIFF_TONES.find(([start]) => start.test(line))?.[1];
        return tone ? parts.map(tone) : parts;
      });
  }
}

const DIFF_TONES = [
  [/^diff /, strong],
  [/^(@@|index |\+\+\+ |--- )/, quiet],
  [/^\+/, good],
  [/^-/, bad],
] as const;
