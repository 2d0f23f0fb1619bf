import type { Layout } from "../../conventions/convention.ts";
import { toolSignOf } from "../../conventions/known.ts";
import { type Clue, STRONG, type Subject } from "../signal.ts";

/** What the tool that made it has recorded. That outranks the file's own status and boxes, which tools leave behind. */
export function tool({ path }: Subject, layout: Layout): Clue | null {
  const sign = toolSignOf(layout, path);
  return sign && { signal: "tool", says: sign.done ? "done" : "live", weight: STRONG, detail: sign.detail };
}
