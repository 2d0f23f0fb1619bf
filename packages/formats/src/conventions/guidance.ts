import type { Convention } from "./convention.ts";

/** Standing guidance, which agents and people read by name, and the prompts in a tool's own folder. */
export const guidance: Convention = {
  name: "guidance",
  records:
    /(^|\/)((agents|claude|gemini|skill|constitution|project|roadmap|status)\.(md|markdown)$|\.[^/]+\/(agent|command|droid|mode|prompt|rule|skill)s?\/)/i,
};
