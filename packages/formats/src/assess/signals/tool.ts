import { type Clue, type Layout, STRONG, type Subject } from "../signal.ts";

/** What the tool that made it has recorded. That outranks the file's own status and boxes, which tools leave behind. */
export function tool({ path }: Subject, { conventions, files }: Layout): Clue | null {
  for (const convention of conventions) {
    const sign = convention.sign?.(path, files);
    if (sign) return { signal: "tool", says: sign.done ? "done" : "live", weight: STRONG, detail: sign.detail };
  }
  return null;
}
