import { createInterface, emitKeypressEvents, type Interface, type Key } from "node:readline";
import { PassThrough } from "node:stream";
import { MARK_PASTES } from "./keyboard.ts";
import type { InputRows, LiveRegion } from "./live.ts";
import { printable } from "./printable.ts";
import { widthOf } from "./render.ts";

const HISTORY_SIZE = 500;
const graphemes = new Intl.Segmenter();

export interface LineEditorOptions {
  prompt: string;
  /** Enter was pressed. The editor is empty again, and stays open. */
  onEnter(text: string): void;
  /** Ctrl-C or Esc was pressed. The text is left as it is. */
  onCancel(key: "ctrl-c" | "escape"): void;
  /** Ctrl-D on an empty line, or the terminal has gone. */
  onEnd(): void;
  /** The text or the cursor may have moved. */
  onChange?(): void;
  /** Gives what Tab adds to the text before the cursor. */
  complete?(beforeCursor: string): string;
  /** A paste keeps its line breaks, and `\` at a line's end goes on in the next. Otherwise a break becomes a space. */
  multiline?: boolean;
}

/**
 * A line of input under a live region, with readline's keys and history. It reads the keyboard from `open` to `close`.
 * Nothing that is pasted counts as Enter.
 */
export class LineEditor {
  /** Only edits: it is given each key, and draws nothing. */
  readonly #readline: Interface = createInterface({
    input: new PassThrough(),
    terminal: true,
    historySize: HISTORY_SIZE,
  });
  #earlierLines: string[] = [];
  /** The text so far of a paste that is arriving. */
  #pasted: string | undefined;
  /** How the keyboard was set before, while the editor is open. */
  #found: { raw: boolean; flowing: boolean } | undefined;

  constructor(
    private readonly region: LiveRegion,
    private readonly options: LineEditorOptions,
  ) {
    this.#readline.on("line", (line) => this.#enter(line));
  }

  get text(): string {
    return [...this.#earlierLines, this.#readline.line].join("\n");
  }

  open(): void {
    if (this.#found) return;
    const { stdin } = process;
    this.#found = { raw: stdin.isRaw, flowing: stdin.readableFlowing === true };
    emitKeypressEvents(stdin);
    stdin.on("keypress", this.#press).on("end", this.#ended).resume();
    // Stays after `close`: a terminal that has gone fails to be reset, too.
    stdin.off("error", this.#ended).on("error", this.#ended);
    this.#takeKeyboard(true);
    this.#draw();
  }

  /** Keeps the text, for when it is opened again. */
  close(): void {
    const found = this.#found;
    if (!found) return;
    this.#found = undefined;
    this.region.showInput(undefined);
    process.stdin.off("keypress", this.#press).off("end", this.#ended).setRawMode(found.raw);
    process.stdout.write(MARK_PASTES.off);
    if (!found.flowing) process.stdin.pause();
  }

  clear(): void {
    this.#earlierLines = [];
    for (const name of ["e", "u"]) this.#readline.write(null, { ctrl: true, name });
    this.#draw();
  }

  #takeKeyboard(taken: boolean): void {
    process.stdin.setRawMode(taken);
    process.stdout.write(taken ? MARK_PASTES.on : MARK_PASTES.off);
  }

  readonly #ended = (): void => {
    if (this.#found) this.options.onEnd();
  };

  readonly #press = (text: string | undefined, key: Key): void => {
    if (key.name === "paste-start") this.#pasted = "";
    else if (this.#pasted === undefined) this.#act(text, key);
    else if (key.name !== "paste-end") this.#pasted += text ?? "";
    else {
      this.#paste(this.#pasted.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(/[^\P{Cc}\t\n]/gu, ""));
      this.#pasted = undefined;
    }
    if (this.#pasted !== undefined || !this.#found) return;
    this.options.onChange?.();
    this.#draw();
  };

  #act(text: string | undefined, key: Key): void {
    const { line, cursor } = this.#readline;
    const name = key.ctrl ? `ctrl-${key.name}` : key.name;
    if (name === "ctrl-c" || name === "escape") this.options.onCancel(name);
    else if (name === "ctrl-z") this.#suspend();
    else if (name === "ctrl-d" && line === "") this.#endIfEmpty();
    else if (name === "tab") this.#readline.write(this.options.complete?.(line.slice(0, cursor)) ?? "");
    else if (name === "backspace" && cursor === 0) this.#insert(this.#earlierLines.pop() ?? "");
    else this.#readline.write(text, key);
  }

  #endIfEmpty(): void {
    if (this.#earlierLines.length === 0) this.options.onEnd();
  }

  /** In raw mode the terminal does not stop the process by itself. */
  #suspend(): void {
    if (process.platform === "win32") return;
    this.region.above(() => {
      this.#takeKeyboard(false);
      // Returns after `fg`.
      process.kill(process.pid, "SIGTSTP");
      this.#takeKeyboard(true);
    });
  }

  #paste(text: string): void {
    const lines = this.options.multiline ? text.split("\n") : [text.replaceAll("\n", " ")];
    const last = lines.pop() ?? "";
    if (lines.length > 0) {
      const { line, cursor } = this.#readline;
      lines[0] = line.slice(0, cursor) + lines[0];
      this.#earlierLines = this.#earlierLines.concat(lines);
      this.#readline.write(null, { ctrl: true, name: "u" });
    }
    this.#insert(last);
  }

  #insert(text: string): void {
    if (text) this.#readline.write(text, {});
  }

  #enter(line: string): void {
    if (this.options.multiline && line.endsWith("\\")) this.#earlierLines.push(line.slice(0, -1));
    else this.options.onEnter([...this.#earlierLines.splice(0), line].join("\n"));
  }

  #draw(): void {
    if (this.#found) this.region.showInput((columns, rows) => this.#layOut(columns, rows));
  }

  /** The rows around the cursor. */
  #layOut(columns: number, height: number): InputRows {
    const { line, cursor } = this.#readline;
    const { prompt } = this.options;
    const margin = (index: number): string => (index === 0 ? prompt : " ".repeat(widthOf(prompt)));
    const count = this.#earlierLines.length;
    const earlier = this.#earlierLines
      .map((text, index) => margin(index) + text)
      .slice(-height)
      .flatMap((text) => intoRows(text, columns));
    const rows = [...earlier, ...intoRows(margin(count) + line, columns)];
    const before = [...earlier, ...intoRows(margin(count) + line.slice(0, cursor), columns)];
    const column = widthOf(before.at(-1) ?? "");
    const startsNextRow = before.length < rows.length && before.at(-1) === rows[before.length - 1];
    const row = before.length - (startsNextRow ? 0 : 1);
    const first = Math.max(0, row + 1 - height);
    return {
      rows: rows.slice(first, first + height),
      cursor: { row: row - first, column: startsNextRow ? 0 : column },
    };
  }
}

function intoRows(text: string, columns: number): string[] {
  const rows: string[] = [];
  let [row, width] = ["", 0];
  for (const { segment } of graphemes.segment(printable(text))) {
    if (width + widthOf(segment) > columns && row) {
      rows.push(row);
      [row, width] = ["", 0];
    }
    row += segment;
    width += widthOf(segment);
  }
  return [...rows, row];
}
