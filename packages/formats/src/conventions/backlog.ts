import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import type { Convention, ToolSign } from "./convention.ts";

const TASK = /^((?:.*\/)?\.?backlog)\/tasks\/([^/]+\.md)$/i;

/** Backlog.md. Its front matter decides, since a task is closed with its criteria ticked or not. */
export const backlog: Convention = {
  name: "Backlog.md",
  work: /(^|\/)\.?backlog\/(tasks|drafts)\//i,
  records: /(^|\/)\.?backlog\/(docs|decisions|milestones)\//i,
  archive: (path) => (TASK.test(path) ? path.replace(TASK, "$1/completed/$2") : null),
  sign(path, files): ToolSign | null {
    const status = TASK.test(path) && textOf(readFrontMatter(files.read(path) ?? "").frontMatter, "status");
    if (!status) return null;
    const done = /^(done|completed?|closed|cancell?ed|won'?t (do|fix))$/i.test(status);
    return { done, detail: `Its task's status is "${status}".` };
  },
};
