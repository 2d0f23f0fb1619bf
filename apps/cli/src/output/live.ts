import truncate from "cli-truncate";
import type { Block } from "./blocks.ts";
import { render, widthOf } from "./render.ts";

const ERASE_REST_OF_ROW = "\x1b[K";
// From the second column, since tmux takes an erase from the top left corner for `clear`, and keeps a copy of the screen.
const ERASE_FROM_ROW = `\r${ERASE_REST_OF_ROW}\x1b[C\x1b[J\r`;
const ONE_FRAME = { begin: "\x1b[?2026h", end: "\x1b[?2026l" };

/** Rows of input, and where in them the cursor is. */
export interface InputRows {
  rows: string[];
  cursor: { row: number; column: number };
}

/** How much can be drawn. */
export interface Room {
  columns: number;
  rows: number;
}

/** Whether lines that were written can be written over. */
export function isLive(stream: NodeJS.WriteStream): boolean {
  return Boolean(stream.isTTY) && process.env.TERM !== "dumb";
}

/** Lines at the bottom of a terminal that are redrawn in place, below those that stay. Elsewhere it draws nothing. */
export class LiveRegion {
  #blocks: Block[] = [];
  #input: ((columns: number, rows: number) => InputRows) | undefined;
  #drawn: InputRows = NOTHING;

  constructor(private readonly stream: NodeJS.WriteStream) {
    stream.on("resize", this.#resized);
  }

  get room(): Room {
    return { columns: Math.max(1, (this.stream.columns || 80) - 1), rows: Math.max(1, (this.stream.rows || 24) - 1) };
  }

  /** What does not fit is cut off at the right and the bottom, since a frame that scrolled could not be erased. */
  show(blocks: Block[]): void {
    this.#blocks = blocks;
    this.#draw();
  }

  /** Puts rows of input under what is shown, or takes them away. `layOut` is told how much room there is. */
  showInput(layOut: ((columns: number, rows: number) => InputRows) | undefined): void {
    this.#input = layOut;
    this.#draw();
  }

  /** Prints lines that stay. */
  say(blocks: Block[]): void {
    this.above(() => this.stream.write(`${render(blocks, this.stream)}\n`));
  }

  /** Lets `print` write whole lines that stay, to this stream or another on the same terminal. */
  above(print: () => unknown): void {
    this.#erase(this.#drawn.cursor.row);
    print();
    this.#draw();
  }

  end(): void {
    this.stream.off("resize", this.#resized);
    this.#input = undefined;
    this.show([]);
  }

  #draw(): void {
    if (!isLive(this.stream)) return;
    const [before, frame] = [this.#drawn, this.#frame()];
    if (JSON.stringify(before) === JSON.stringify(frame)) return;
    const { rows, cursor } = frame;
    const text = rows.map((row) => `\r${row}${ERASE_REST_OF_ROW}\n`).join("");
    const toCursor = up(rows.length - cursor.row) + (cursor.column > 0 ? `\x1b[${cursor.column}C` : "");
    this.stream.write(ONE_FRAME.begin + up(before.cursor.row) + text + ERASE_FROM_ROW + toCursor + ONE_FRAME.end);
    this.#drawn = frame;
  }

  #frame(): InputRows {
    const { columns, rows: height } = this.room;
    const input = this.#input?.(columns, Math.ceil(height / 2)) ?? NOTHING;
    const room = height - input.rows.length;
    const lines = this.#blocks.length === 0 ? [] : render(this.#blocks, { isTTY: true, columns }).split("\n");
    const fitting = lines.length > room ? [...lines.slice(0, room - 1), "…"].slice(0, room) : lines;
    return {
      rows: [...fitting.map((line) => truncate(line, columns)), ...input.rows],
      cursor: { row: fitting.length + input.cursor.row, column: input.cursor.column },
    };
  }

  #erase(rowsAboveCursor: number): void {
    if (this.#drawn.rows.length > 0) this.stream.write(up(rowsAboveCursor) + ERASE_FROM_ROW);
    this.#drawn = NOTHING;
  }

  /** A terminal that shrinks wraps the last frame onto more rows than were drawn. */
  readonly #resized = (): void => {
    const columns = this.stream.columns || 80;
    const { rows, cursor } = this.#drawn;
    const wraps = (width: number): number => Math.max(0, Math.ceil(width / columns) - 1);
    const above = rows.slice(0, cursor.row).reduce((sum, row) => sum + 1 + wraps(widthOf(row)), 0);
    this.#erase(above + wraps(Math.min(cursor.column + 1, widthOf(rows[cursor.row] ?? ""))));
    this.#draw();
  };
}

const NOTHING: InputRows = { rows: [], cursor: { row: 0, column: 0 } };

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}
