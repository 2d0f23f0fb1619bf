// A terminal's colours, anything of no width at the start of a line, and a tab that stands for a box's space.
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one.
const CODES = /\x1b\[[\d;:?]*[A-Za-z]|^[\u200b\u2060\ufeff]+|(?<=[-*+] ?\[)\t(?=\])/gm;

export function hasCodes(text: string): boolean {
  return text.search(CODES) >= 0;
}

/** Pasted text has codes and no-break spaces, after which Markdown sees no heading and no list. Its lines stay. */
export function withoutCodes(text: string): string {
  return text.replace(CODES, (code) => (code === "\t" ? " " : "")).replaceAll("\u00a0", " ");
}
