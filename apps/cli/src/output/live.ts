import truncate from "cli-truncate";
import { createLogUpdate } from "log-update";
import type { Block } from "./blocks.ts";
import { render, widthOf } from "./render.ts";

const ERASE_ROW_ABOVE = "\x1b[1A\x1b[2K";

/** Whether lines that were written can be written over. */
export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== "dumb";
}

/** Lines at the bottom of a terminal that are redrawn in place, below those that stay. Elsewhere it draws nothing. */
export class LiveRegion {
  readonly #update: ReturnType<typeof createLogUpdate>;
  #blocks: Block[] = [];
  #drawn: string[] = [];

  constructor(private readonly stream: NodeJS.WriteStream) {
    // A hidden cursor would stay hidden after `kill -9`.
    this.#update = createLogUpdate(stream, { showCursor: true });
    stream.on("resize", this.#resized);
  }

  /** What does not fit is cut off at the right and the bottom, since a frame that scrolled could not be erased. */
  show(blocks: Block[]): void {
    this.#blocks = blocks;
    if (!isLive(this.stream)) return;
    const [columns, rows] = [(this.stream.columns || 80) - 1, (this.stream.rows || 24) - 1];
    const lines = blocks.length === 0 ? [] : render(blocks, { isTTY: true, columns }).split("\n");
    const fitting = lines.length > rows ? [...lines.slice(0, rows - 1), "…"] : lines;
    this.#drawn = fitting.map((line) => truncate(line, Math.max(1, columns)));
    if (lines.length > 0) this.#update(this.#drawn.join("\n"));
    else this.#update.clear();
  }

  /** Prints lines that stay. */
  say(blocks: Block[]): void {
    this.above(() => this.stream.write(`${render(blocks, this.stream)}\n`));
  }

  /** Lets `print` write whole lines that stay, to this stream or another on the same terminal. */
  above(print: () => unknown): void {
    if (this.#drawn.length > 0) this.#update.clear();
    print();
    this.show(this.#blocks);
  }

  end(): void {
    this.stream.off("resize", this.#resized);
    this.show([]);
  }

  /** A terminal that shrinks wraps the last frame onto more rows than were drawn. */
  readonly #resized = (): void => {
    const columns = this.stream.columns || 80;
    const added = this.#drawn.reduce((sum, line) => sum + Math.max(0, Math.ceil(widthOf(line) / columns) - 1), 0);
    this.above(() => this.stream.write(ERASE_ROW_ABOVE.repeat(added)));
  };
}
