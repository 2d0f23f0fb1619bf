import type { ConfirmCommand, TeamEvent } from "@squad/runtime";
import { count } from "@squad/words";
import { type Block, caution, type Line, quiet, strong } from "../../output/blocks.ts";
import { LineEditor } from "../../output/line-editor.ts";
import { LiveRegion } from "../../output/live.ts";
import { parseChatCommand } from "./chat-commands.ts";
import { completionOf } from "./completion.ts";
import type { Front } from "./front.ts";
import { Transcript } from "./transcript.ts";

const PROMPT = "> ";
const QUESTION = "Run it? [y]es, [N]o, [a]lways this command: ";
const CLEAR_SCREEN = "\x1b[H\x1b[2J";

interface Question {
  lines: Block[];
  /** Agents' lines wait meanwhile, so that the command stays right above the question. */
  held: Block[];
  answer(text: string): void;
}

/** Finished lines scroll by. Below them grow the messages under way, and below those the user can type. */
export class TerminalFront implements Front {
  readonly interactive = true;
  private readonly region = new LiveRegion(process.stdout);
  private readonly transcript = new Transcript(() => process.stdout.columns || 80);
  private readonly editor = new LineEditor(this.region, {
    prompt: PROMPT,
    multiline: true,
    complete: (beforeCursor): string => completionOf(beforeCursor, this.agents).addition,
    onEnter: (text): void => this.enter(text),
    onCancel: (key): void => (key === "ctrl-c" ? this.interrupt() : undefined),
    onChange: (): void => this.refresh(),
    onEnd: (): void => this.endInput(),
  });
  /** Its own editor, so that what was being typed cannot pass for the answer. */
  private readonly answerEditor = new LineEditor(this.region, {
    prompt: QUESTION,
    onEnter: (text): void => this.answer(text),
    onCancel: (key): void => (key === "ctrl-c" ? this.interrupt() : this.answer("")),
    onEnd: (): void => this.endInput(),
  });
  /** What was entered and has not been taken yet. */
  private readonly waiting: string[] = [];
  private readonly alwaysAllowed = new Set<string>();
  private agents: string[] = [];
  private take = (_text: string): boolean => false;
  private onEntered = (): void => {};
  private questions: Promise<unknown> = Promise.resolve();
  private question: Question | undefined;
  private status: string | null = null;
  private refreshing: NodeJS.Immediate | undefined;
  private inputEnded = false;
  private closed = false;
  private busy = false;

  constructor() {
    process.stdout.on("resize", this.refresh);
  }

  show(event: TeamEvent): void {
    if (event.type === "ready") this.agents = [...event.agents, "coordinator"];
    if (event.type === "done") this.busy = false;
    else if (event.agent !== null && event.type !== "decision") this.busy = true;
    const lines = this.transcript.add(event);
    if (this.question) this.question.held.push(...lines);
    else this.print(lines);
  }

  print(blocks: Block[]): void {
    if (blocks.length === 0) this.refreshing ??= setImmediate(this.refresh);
    else {
      this.refresh();
      this.region.say([...blocks, ...(this.question?.lines ?? [])]);
    }
  }

  showStatus(text: string | null): void {
    this.status = text;
    this.print([]);
  }

  clearScreen(): void {
    this.region.above(() => process.stdout.write(CLEAR_SCREEN));
  }

  intercept(take: (text: string) => boolean): void {
    this.take = take;
    this.editor.open();
  }

  async *input(): AsyncIterable<string> {
    while (this.waiting.length > 0 || !this.inputEnded) {
      const request = this.waiting.shift();
      this.busy = request !== undefined;
      this.refresh();
      if (request !== undefined) yield request;
      else await new Promise<void>((resolve) => (this.onEntered = resolve));
    }
  }

  /** Agents that ask at once take turns. */
  readonly confirm: ConfirmCommand = (question) => {
    const answer = this.questions.then(() => this.ask(question));
    this.questions = answer;
    return answer;
  };

  endInput(): void {
    this.inputEnded = true;
    this.question?.answer("");
    this.onEntered();
  }

  close(): void {
    this.closed = true;
    this.question?.answer("");
    process.stdout.off("resize", this.refresh);
    this.editor.close();
    this.region.end();
  }

  private async ask({ agent, command, signal }: Parameters<ConfirmCommand>[0]): Promise<boolean> {
    if (signal.aborted || this.closed || this.inputEnded) return false;
    if (this.alwaysAllowed.has(command)) return true;
    const lines = [caution(`${agent} wants to run:`), ...command.split("\n").map((line) => strong(`  ${line}`))];
    this.print(lines);
    this.editor.close();
    this.answerEditor.clear();
    const reply = await new Promise<string>((resolve) => {
      const answer = (text: string): void => {
        const held = this.question?.held ?? [];
        this.question = undefined;
        signal.removeEventListener("abort", withdraw);
        this.answerEditor.close();
        this.editor.open();
        this.print([QUESTION + text, ...held]);
        resolve(text);
      };
      const withdraw = (): void => answer("");
      signal.addEventListener("abort", withdraw);
      this.question = { lines, held: [], answer };
      this.refresh();
      this.answerEditor.open();
    });
    if (/^a(lways)?$/i.test(reply)) this.alwaysAllowed.add(command);
    return /^(y(es)?|a(lways)?)$/i.test(reply);
  }

  /** A command leaves the question open. Other words are a no, and tell the agent why. */
  private answer(typed: string): void {
    const text = typed.trim();
    if (parseChatCommand(text) && this.take(text)) return;
    this.question?.answer(text);
    if (!/^(y(es)?|no?|a(lways)?)?$/i.test(text)) this.take(text);
  }

  private enter(text: string): void {
    if (!text.trim() || this.inputEnded) return;
    this.print(text.split("\n").map((line, index) => strong((index === 0 ? PROMPT : "  ") + line)));
    if (this.take(text.trim())) return;
    this.waiting.push(text);
    this.onEntered();
  }

  private interrupt(): void {
    const hadText = this.editor.text !== "";
    this.editor.clear();
    // They were written for a turn that would end well.
    const dropped = this.waiting.splice(0).length;
    if (dropped > 0) this.print([caution(`Dropped ${count(dropped, "waiting request")}.`)]);
    // In raw mode the terminal sends no signal of its own.
    if (!hadText || this.busy) process.emit("SIGINT", "SIGINT");
  }

  private readonly refresh = (): void => {
    clearImmediate(this.refreshing);
    this.refreshing = undefined;
    this.region.show(this.question || this.closed ? [] : this.liveLines());
  };

  private liveLines(): Line[] {
    const { choices } = completionOf(this.editor.text, this.agents);
    const waiting = this.waiting.length > 0 ? ` ${this.waiting.length} waiting.` : "";
    return [
      ...this.transcript.growing((process.stdout.rows || 24) - 8),
      ...(this.status ? [quiet(this.status)] : []),
      ...(this.busy ? [quiet(`Working… Ctrl-C stops.${waiting || " Type to correct it."}`)] : []),
      ...(choices.length > 0 ? [quiet(`Tab: ${choices.join(" ")}`)] : []),
    ];
  }
}
