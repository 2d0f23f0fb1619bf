import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  appendParagraph,
  dayOf,
  decode,
  isMisread,
  type Mask,
  readBytes,
  readText,
  withLock,
} from "@squad/decisions/internal";
import writeFileAtomic from "write-file-atomic";

export const MEMORY_BUDGET = 16_000;
export const LONGEST_NOTE = 4000;

/** An agent's `memory.md`. It starts as the committed `history.md`, if the agent has one. */
export class Memory {
  readonly file: string;
  /** As it was at start-up, with what this process has added. */
  text: string;

  constructor(
    private readonly stateFolder: string,
    agent: string,
    historyFile: string,
    private readonly mask: Mask,
  ) {
    this.file = join(stateFolder, "agents", agent, "memory.md");
    const stored = readText(this.file);
    this.text = stored ?? mask(readText(historyFile) ?? "");
    if (stored === undefined && this.text) this.store(this.text);
  }

  add(note: string): Promise<void> {
    const entry = `- ${dayOf(new Date())}: ${this.mask(note).trim().replace(/\r?\n/g, "\n  ")}\n`;
    return withLock(this.stateFolder, "memory", () => {
      const bytes = readBytes(this.file) ?? Buffer.alloc(0);
      const text = decode(bytes);
      if (text.includes(entry)) return;
      const grown = text === "" || text.endsWith("\n") ? text + entry : `${text}\n${entry}`;
      if (!isMisread(bytes, text)) return this.store(grown);
      // Rewriting a file in a legacy code page would lose its accents.
      appendParagraph(this.file, entry);
      this.text = grown;
    });
  }

  /** What goes over the budget is in the archive before it leaves the memory. */
  private store(text: string): void {
    mkdirSync(dirname(this.file), { recursive: true });
    // Cut well below the budget, so that the next notes fit without another cut.
    const kept = text.length > MEMORY_BUDGET ? newestPart(text, MEMORY_BUDGET * 0.75) : text;
    if (kept !== text) {
      appendParagraph(join(dirname(this.file), "memory-archive.md"), text.slice(0, text.length - kept.length));
    }
    writeFileAtomic.sync(this.file, kept);
    this.text = kept;
  }
}

/** The end of `text`, from the start of a note or heading if there is one in reach, else of a line. */
export function newestPart(text: string, most: number): string {
  if (text.length <= most) return text;
  const end = text.slice(text.length - most);
  const note = end.search(/\n(?=- |#)/);
  return end.slice((note >= 0 ? note : end.indexOf("\n")) + 1);
}
