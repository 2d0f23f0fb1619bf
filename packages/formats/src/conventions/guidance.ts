import type { Convention } from "./convention.ts";

/** Standing guidance, which agents and people read by name. */
export const guidance: Convention = {
  name: "guidance",
  records: /(^|\/)(agents|claude|gemini|constitution|project|roadmap|status)\.(md|markdown)$/i,
};
