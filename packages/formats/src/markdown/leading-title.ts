const LEADING_TITLE = /^\ufeff?[\r\n]*# +([^\s#][^\r\n#]*)[\r\n]/;

export const LONGEST_TITLE = 300;

/** The title of a text that opens with it. Most do, and parsing them would cost more than all the rest of a scan. */
export function leadingTitle(text: string): string | null {
  return LEADING_TITLE.exec(text)?.[1]?.trim().replace(/\s+/g, " ").slice(0, LONGEST_TITLE) ?? null;
}
