const ENDING = /\.(?:md|markdown)/gi;
const LONGEST = 40;

/**
 * The last word of each Markdown file's name in a text or a path: "plan" for `docs/my-plan.md`. A text can name a file
 * only if they share one. Null where an escape or a wiki's link hides the name.
 */
export function lastWordsOfPages(text: string): string[] | null {
  if (text.includes("[[")) return null;
  const words = new Set<string>();
  for (const { index } of text.matchAll(ENDING)) {
    let start = index;
    while (start > index - LONGEST && isLetterOrDigit(text.charCodeAt(start - 1))) start--;
    if (text[start - 1] === "%" || text[start - 1] === "\\") return null;
    words.add(text.slice(start, index).toLowerCase());
  }
  return [...words];
}

function isLetterOrDigit(code: number): boolean {
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a);
}
