import type { PatchLine } from "./read-patch.ts";

/** It holds its line's text, so that it still makes sense once the diff has changed. */
export interface Comment {
  path: string;
  line: PatchLine;
  text: string;
}

const LONGEST_QUOTE = 300;

export function isOn({ path, line }: Comment, otherPath: string, other: PatchLine): boolean {
  return path === otherPath && line.kind === other.kind && line.number === other.number && line.text === other.text;
}

export function placeOf({ path, line }: Pick<Comment, "path" | "line">): string {
  return `${path}:${line.number}${line.kind === "removed" ? " (removed)" : ""}`;
}

/** One message for the agent, with each comment under the line that it is about. */
export function reviewMessage(text: string, comments: Comment[]): string {
  const onLines = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line.number - b.line.number)
    .map((comment) => `${placeOf(comment)}\n> ${comment.line.text.slice(0, LONGEST_QUOTE)}\n${comment.text.trim()}`);
  return [text, ...(onLines.length > 0 ? ["Comments on your changes:", ...onLines] : [])].filter(Boolean).join("\n\n");
}
