import { OPEN_KEY_BLOCK } from "./patterns.ts";

/** A line that never ends must not fill the memory. */
const LONGEST_HELD = 256_000;

/** Masks text that arrives in pieces. The last word is held back, since the next piece may make a secret of it. */
export class MaskedStream {
  private line = "";
  private given = 0;

  constructor(private readonly mask: (text: string) => string) {}

  push(piece: string): string {
    this.line += piece;
    if (this.line.length > LONGEST_HELD) return this.end();
    if (!/\s/.test(piece)) return "";
    const words = this.line.slice(0, this.line.search(/\s\S*$/) + 1);
    if (OPEN_KEY_BLOCK.test(words)) return "";
    const fresh = this.mask(words).slice(this.given);
    this.given += fresh.length;
    if (words.endsWith("\n")) {
      this.line = this.line.slice(words.length);
      this.given = 0;
    }
    return fresh;
  }

  /** Gives what was held back. More may be pushed afterwards. */
  end(): string {
    const rest = this.mask(this.line).slice(this.given);
    [this.line, this.given] = ["", 0];
    return rest;
  }
}
