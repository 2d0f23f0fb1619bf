import { folderOf, inFolder } from "@squad/paths";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import type { Convention, ToolSign } from "./convention.ts";

const TASK = /^((?:.*\/)?\.?backlog)\/tasks\/([^/]+\.md)$/i;
const DRAFT = /^((?:.*\/)?\.?backlog)\/drafts\/([^/]+\.md)$/i;

/** Backlog.md. Its front matter decides, since a task is closed with its criteria ticked or not. */
export const backlog: Convention = {
  name: "Backlog.md",
  work: /(^|\/)\.?backlog\/(tasks|drafts)\//i,
  records: /(^|\/)\.?backlog\/(docs|decisions|milestones)\//i,
  archive(path): string | null {
    if (TASK.test(path)) return path.replace(TASK, "$1/completed/$2");
    return DRAFT.test(path) ? path.replace(DRAFT, "$1/archive/drafts/$2") : null;
  },
  sign(path, files): ToolSign | null {
    const status = TASK.test(path) && textOf(readFrontMatter(files.read(path) ?? "").frontMatter, "status");
    if (!status) return null;
    const isLast =
      status.toLowerCase() === doneStatus(folderOf(folderOf(path)), (each) => files.read(each)).toLowerCase();
    const done = isLast || /^(done|completed?|closed|cancell?ed|won'?t (do|fix))$/i.test(status);
    return { done, detail: `Its task's status is "${status}".` };
  },
};

/** The last status in the config of a backlog's folder, unless an earlier one is called Done. */
export function doneStatus(home: string, read: (path: string) => string | null): string {
  const places = [
    inFolder(home, "config.yml"),
    inFolder(home, "config.yaml"),
    inFolder(folderOf(home), "backlog.config.yml"),
  ];
  const entry = /^statuses:.*(?:\r?\n[\s-].*)*/m.exec(places.map(read).find(Boolean) ?? "")?.[0] ?? "";
  const { statuses } = readFrontMatter(`---\n${entry}\n---\n`).frontMatter;
  const names = Array.isArray(statuses) ? statuses.map(String) : [];
  return names.find((status) => /^done$/i.test(status)) ?? names.at(-1) ?? "Done";
}
