import { folderOf, inFolder } from "@squad/paths";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import type { Convention, ProjectFiles, ToolSign } from "./convention.ts";
import { parsedOnce } from "./parsed-once.ts";

const ITEM = /^(.+)\/(tasks|drafts)\/([^/]+\.md)$/i;
const USUAL_HOME = /(^|\/)\.?backlog$/i;
const CHOSEN_HOME = /^backlog_?directory: *["']?(?:\.\/)?([^"'\r\n]*[^"'\s/])/im;
const ROOT_CONFIG = "backlog.config.yml";

const chosenHome = parsedOnce((text) => CHOSEN_HOME.exec(text)?.[1]);

/** Backlog.md. Its front matter decides, since a task is closed with its criteria ticked or not. */
export const backlog: Convention = {
  name: "Backlog.md",
  work: /(^|\/)\.?backlog\/(tasks|drafts)\//i,
  // In a folder of the project's own choosing, they are known by their names: `doc-3 - Release plan.md`.
  records: /(^|\/)(\.?backlog\/(docs|decisions|milestones)\/|(doc|m)-\d+ - [^/]+$)/i,
  archive(path, files): string | null {
    const item = itemAt(path, files);
    return item && `${item.home}/${item.isDraft ? "archive/drafts" : "completed"}/${item.name}`;
  },
  sign(path, files): ToolSign | null {
    const item = itemAt(path, files);
    if (!item || item.isDraft) return null;
    const status = textOf(readFrontMatter(files.read(path) ?? "").frontMatter, "status");
    if (!status) return null;
    const isLast = status.toLowerCase() === doneStatus(item.home, (each) => files.read(each)).toLowerCase();
    const done = isLast || /^(done|completed?|closed|cancell?ed|won'?t (do|fix))$/i.test(status);
    return { done, detail: `Its task's status is "${status}".` };
  },
};

function itemAt(path: string, files: ProjectFiles): { home: string; isDraft: boolean; name: string } | null {
  if (!/\/(tasks|drafts)\//i.test(path)) return null;
  const [, home, folder = "", name = ""] = ITEM.exec(path) ?? [];
  if (!home || !(USUAL_HOME.test(home) || chosenHome(files, ROOT_CONFIG) === home)) return null;
  return { home, isDraft: folder.toLowerCase() === "drafts", name };
}

/** The last status in the config of a backlog's folder, unless an earlier one is called Done. */
export function doneStatus(home: string, read: (path: string) => string | null): string {
  const places = [
    inFolder(home, "config.yml"),
    inFolder(home, "config.yaml"),
    inFolder(folderOf(home), ROOT_CONFIG),
    ...(USUAL_HOME.test(home) ? [] : [ROOT_CONFIG]),
  ];
  const entry = /^statuses:.*(?:\r?\n[\s-].*)*/m.exec(places.map(read).find(Boolean) ?? "")?.[0] ?? "";
  const { statuses } = readFrontMatter(`---\n${entry}\n---\n`).frontMatter;
  const names = Array.isArray(statuses) ? statuses.map(String) : [];
  return names.find((status) => /^done$/i.test(status)) ?? names.at(-1) ?? "Done";
}
