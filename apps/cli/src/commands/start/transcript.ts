import { stripVTControlCharacters } from "node:util";
import type { TeamEvent } from "@squad/runtime";
import { count } from "@squad/words";
import { type Block, bad, caution, command, type Line, quiet, type Span, strong } from "../../output/blocks.ts";
import { markdownRows, settledLength } from "../../output/markdown.ts";
import { patchLines } from "../../output/patch.ts";
import { howToUndo } from "../../output/plan-lines.ts";
import { widthOf } from "../../output/render.ts";
import { textOf, wrapLine } from "../../output/wrap.ts";
import { describeEvent } from "./views.ts";

const COORDINATOR = "coordinator";
/** With less room than this beside the names, a name gets a row of its own. */
const NARROWEST_TEXT = 30;
const GROWING_ROWS = 12;
const DIFF_ROWS = 60;
const OUTPUT_ROWS = { first: 5, last: 15 };
const LONGEST_LINE = 500;

interface Message {
  id: string;
  /** What has not been given yet. */
  text: string;
  begun: boolean;
}

/**
 * Lays events out as lines under their agents' names. A lone speaker's paragraphs are given as they end. When several
 * speak at once, each message is held until it is whole, so that it reads as one block.
 */
export class Transcript {
  private readonly unfinished = new Map<string, Message>();
  private nameWidth = COORDINATOR.length;
  private lastSpeaker: string | undefined;

  /** `columns` gives the terminal's width, or undefined for a pipe, which gets messages as they were written. */
  constructor(private readonly columns: () => number | undefined) {}

  /** The end of each message under way, in about `height` rows. */
  growing(height = GROWING_ROWS): Line[] {
    const each = Math.max(1, Math.floor(Math.min(height, GROWING_ROWS) / this.unfinished.size));
    return [...this.unfinished].flatMap(([agent, { text }]) =>
      this.labelled(agent, this.messageRows(text).slice(-each), this.unfinished.size > 1 || agent !== this.lastSpeaker),
    );
  }

  /** Gives the lines that the event completes. */
  add(event: TeamEvent): Block[] {
    const agent = event.agent ?? "";
    switch (event.type) {
      case "ready":
        this.nameWidth = Math.max(this.nameWidth, ...event.agents.map(widthOf));
        return [];
      case "spawn":
      case "usage":
        return [];
      case "delta":
        return this.grow(agent, event.messageId, event.text);
      case "message":
        return this.unfinished.get(agent)?.id === event.messageId
          ? this.finish(agent)
          : [...this.grow(agent, event.messageId, event.text), ...this.finish(agent)];
      case "tool":
        if (event.status === "done") return this.under(agent, this.outcomeRows(event));
        if (event.status === "failed") return this.note(agent, describeEvent(event));
        if (event.tool === "record_decision") return [];
        return [...this.finish(agent), ...this.under(agent, [this.cut(`> ${event.tool} ${event.summary}`.trim())])];
      case "done": {
        const rest = [...this.unfinished.keys()].flatMap((speaker) => this.finish(speaker));
        this.lastSpeaker = undefined;
        return [...rest, ...closingLines(event)];
      }
      default:
        return this.note(agent, describeEvent(event));
    }
  }

  private grow(agent: string, id: string, piece: string): Line[] {
    const earlier = this.unfinished.get(agent);
    const message = earlier?.id === id ? earlier : { id, text: "", begun: false };
    message.text += piece.replaceAll("\r", "");
    this.unfinished.set(agent, message);
    if (this.unfinished.size > 1 || !piece.includes("\n")) return [];
    const { text } = message;
    return this.give(agent, message, this.columns() ? settledLength(text) : text.lastIndexOf("\n") + 1);
  }

  private finish(agent: string): Line[] {
    const message = this.unfinished.get(agent);
    this.unfinished.delete(agent);
    return message ? this.give(agent, message, message.text.trimEnd().length) : [];
  }

  private give(agent: string, message: Message, length: number): Line[] {
    const rows = this.messageRows(message.text.slice(0, length));
    const gap = message.begun && rows.length > 0 && this.columns() ? [[]] : [];
    message.text = message.text.slice(length);
    message.begun ||= rows.length > 0;
    return this.under(agent, [...gap, ...rows]);
  }

  private messageRows(text: string): Span[][] {
    if (this.columns()) return markdownRows(text, this.room);
    const lines = text ? text.replace(/\n$/, "").split("\n") : [];
    return lines.flatMap((line) => wrapLine([line.trimEnd()], this.room));
  }

  private outcomeRows({ diff, output, exitCode, summary }: TeamEvent & { type: "tool" }): Span[][] {
    const [changes, printed] = [diff ? patchLines(diff) : [], output ? output.split(/\r?\n/) : []];
    const { first, last } = OUTPUT_ROWS;
    if (changes.length > DIFF_ROWS)
      changes.splice(DIFF_ROWS, Infinity, quiet(`… ${count(changes.length - DIFF_ROWS, "more line")}: /diff`));
    const hidden = printed.length - first - last;
    if (hidden > 1) printed.splice(first, hidden, `… ${count(hidden, "more line")}`);
    // A progress bar writes over its own line.
    const lines = [
      ...changes,
      ...printed.map((line) => quiet(stripVTControlCharacters(line).replace(/^.*\r(?=.)/s, ""))),
    ];
    if (exitCode) lines.push(caution(`${summary.slice(0, 40)}: exit ${exitCode}`));
    return lines
      .flatMap((line) => wrapLine([shortened(line)], this.room - 2, { anywhere: true }))
      .map((row) => ["  ", ...row]);
  }

  private note(agent: string, span: Span): Line[] {
    const line = typeof span === "string" ? strong(span) : span;
    return [...this.finish(agent), ...this.under(agent, wrapLine([line], this.room))];
  }

  private under(agent: string, rows: Span[][]): Line[] {
    const lines = this.labelled(agent, rows, agent !== this.lastSpeaker);
    if (rows.length > 0) this.lastSpeaker = agent;
    return lines;
  }

  private labelled(agent: string, rows: Span[][], isNewSpeaker: boolean): Line[] {
    const toned = agent === COORDINATOR ? strong : command;
    if (!this.isNarrow) {
      const name = toned(agent + " ".repeat(Math.max(0, this.nameWidth - widthOf(agent))));
      return rows.map((row) => [name, quiet(" │ "), ...row]);
    }
    const heading = isNewSpeaker && agent && rows.length > 0 ? [toned(agent)] : [];
    return [...heading, ...rows.map((row) => [quiet("│ "), ...row])];
  }

  private get isNarrow(): boolean {
    return (this.columns() ?? Infinity) - this.nameWidth - 4 < NARROWEST_TEXT;
  }

  private get room(): number {
    return Math.max(4, (this.columns() ?? Infinity) - (this.isNarrow ? 3 : this.nameWidth + 4));
  }

  private cut(text: string): Span[] {
    const [first = [], ...rest] = wrapLine([quiet(text)], this.room - 1, { anywhere: true });
    return rest.length > 0 ? [...first, quiet("…")] : first;
  }
}

/** A minified file is one line. */
function shortened(line: Span): Span {
  if (textOf(line).length <= LONGEST_LINE) return line;
  const text = `${textOf(line).slice(0, LONGEST_LINE)}…`;
  return typeof line === "string" ? text : { ...line, text };
}

function closingLines({ status, files, operation }: TeamEvent & { type: "done" }): Block[] {
  const outcome = { completed: [], failed: [bad("The request failed.")], stopped: [caution("Stopped.")] }[status];
  const named = files.slice(0, 5).join(", ") + (files.length > 5 ? ", …" : "");
  const changed = files.length > 0 ? [`Changed ${count(files.length, "file")}: ${named}`] : [];
  return [...outcome, ...changed, ...howToUndo(operation)];
}
