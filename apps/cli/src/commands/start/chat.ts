import type { Project } from "@squad/project";
import type { LiveTeam } from "@squad/runtime";
import { describeFailure, UsageError } from "../../errors.ts";
import { bad, quiet } from "../../output/blocks.ts";
import { parseChatCommand, runChatCommand } from "./chat-commands.ts";
import type { Front } from "./front.ts";

/** Takes requests until the input ends or the user leaves, and knows what a signal means at each moment. */
export class Chat {
  /** Some request did not complete. */
  failed = false;
  /** Aborted when the user will not wait for agents to sum up. */
  readonly hurry = new AbortController();
  private turn: AbortController | undefined;
  private interrupted = false;
  private leaving = false;

  constructor(
    private readonly project: Project,
    private readonly team: LiveTeam,
    private readonly front: Front,
  ) {
    front.intercept?.((text) => this.interject(text));
  }

  async converse(): Promise<void> {
    for await (const entered of this.front.input()) {
      if (this.leaving) break;
      this.interrupted = false;
      await this.take(entered.trim()).catch((error) => this.report(error));
      if (this.leaving) break;
    }
    this.leaving = true;
  }

  /** Makes one request, or runs one command. A signal ends it for good. */
  async askOnce(request: string): Promise<void> {
    this.leaving = true;
    await (parseChatCommand(request.trim()) ? this.take(request.trim()) : this.ask(request));
  }

  onSignal(signal: NodeJS.Signals): void {
    const working = this.turn !== undefined;
    this.turn?.abort();
    const byKeyboard = signal === "SIGINT" && this.front.interactive;
    if (byKeyboard && !this.interrupted && !this.leaving) {
      this.interrupted = true;
      if (!working) this.front.print([quiet("Press Ctrl-C again to exit.")]);
      return;
    }
    if (this.leaving || !byKeyboard) this.hurry.abort();
    this.leave();
  }

  private leave(): void {
    this.leaving = true;
    this.turn?.abort();
    this.front.endInput();
  }

  /** During a turn a command answers at once, and other words correct it. False if the text must wait for its turn. */
  private interject(text: string): boolean {
    if (!this.turn) return false;
    this.interrupted = false;
    try {
      if (parseChatCommand(text)) void this.take(text).catch((error) => this.report(error));
      else return this.correct(text);
    } catch (error) {
      this.report(error);
    }
    return true;
  }

  private correct(text: string): boolean {
    const reached = this.team.correct(text);
    if (reached.length > 0) this.front.print([quiet(`Sent to ${reached.join(", ")}.`)]);
    else if (this.leaving) this.front.print([quiet("Not sent: that agent is not at work.")]);
    return reached.length > 0 || this.leaving;
  }

  private async clear(): Promise<void> {
    if (this.turn) throw new UsageError("Agents are at work. Stop them with Ctrl-C, and then /clear.");
    await this.team.clear();
    this.front.clearScreen?.();
    this.front.print([quiet("New conversations begin. Agents keep their memory and the decisions.")]);
  }

  private async take(line: string): Promise<void> {
    const { name, argument = "" } = parseChatCommand(line) ?? {};
    if (name === "exit" || name === "quit") this.leave();
    else if (name === "clear") await this.clear();
    else if (name) this.front.print(await runChatCommand(name, argument, this.project, this.team));
    else if (line) await this.ask(line);
  }

  private async ask(request: string): Promise<void> {
    this.turn = new AbortController();
    try {
      const { status } = await this.team.ask(request, { signal: this.turn.signal });
      this.failed ||= status !== "completed";
    } finally {
      this.turn = undefined;
    }
  }

  private report(error: unknown): void {
    this.failed = true;
    this.front.print(describeFailure(error).message.split("\n").map(bad));
  }
}
