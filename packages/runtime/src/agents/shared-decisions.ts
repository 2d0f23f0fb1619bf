import type { Decision, NewDecision, Recorded } from "@squad/decisions";
import { DecisionLog, type Mask, readEntries } from "@squad/decisions/internal";
import { messageOf } from "@squad/errors";
import type { Emit } from "../events.ts";

interface SharingOptions {
  /** The working folder. */
  root: string;
  stateFolder: string;
  /** Off, a decision waits in the inbox for `squad decisions merge`, and agents know only the log as it was at start. */
  capture: boolean;
  mask: Mask;
  emit: Emit;
}

/** The decisions of one working folder, held in memory for the agents that work there. */
export class SharedDecisions {
  private readonly log: DecisionLog;
  private readonly mentioned = new Set<string>();
  private parsed: Decision[] | undefined;
  text: string;

  constructor(private readonly options: SharingOptions) {
    this.log = new DecisionLog(options.root, options.stateFolder, options.mask);
    this.text = this.log.text();
  }

  get all(): Decision[] {
    this.parsed ??= readEntries(this.text);
    return this.parsed;
  }

  async record(given: NewDecision): Promise<Recorded> {
    const recorded = this.options.capture ? await this.log.add(given) : this.log.dropInInbox(given);
    this.announce(recorded);
    if (this.options.capture) this.reload();
    return recorded;
  }

  /** Takes in the inbox, and whatever other processes have added. A failure leaves the files for next time. */
  async catchUp(authors?: ReadonlyMap<string, string>): Promise<void> {
    if (!this.options.capture) return;
    try {
      const { merged, skipped } = await this.log.mergeInbox({ authors });
      for (const recorded of merged) this.announce(recorded);
      for (const { file, reason } of skipped) this.warnOnce(`${file} stays in the inbox: ${reason}.`);
      this.reload();
    } catch (error) {
      this.warnOnce(`The decisions' inbox could not be merged: ${messageOf(error)}`);
    }
  }

  private reload(): void {
    const text = this.log.text();
    if (text !== this.text) this.parsed = undefined;
    this.text = text;
  }

  private announce({ decision: { id, title, author }, added }: Recorded): void {
    if (added) this.options.emit(author, { type: "decision", id, title });
  }

  private warnOnce(message: string): void {
    if (!this.mentioned.has(message)) this.options.emit(null, { type: "warning", message });
    this.mentioned.add(message);
  }
}
