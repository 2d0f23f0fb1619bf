import { folderOf, inFolder, nameOf } from "@squad/paths";
import { memoize } from "../../collections.ts";
import type { ProjectFiles } from "../../conventions/convention.ts";
import { type Clue, FAIR, type Subject } from "../signal.ts";
import { classifyStatus } from "../status.ts";

const INDEX = /^(readme|_?index|status|roadmap|registry|plans)\.(md|markdown)$/i;
const NAME = /[\p{L}\p{N}][\p{L}\p{N}_.-]*/gu;
// Only a path, a link or a name in code counts: a plain word may be any word.
const POINTER = /`[^`\n]+`|\]\([^)\n]+\)|[\p{L}\p{N}_./]+[-/][\p{L}\p{N}_./-]*|[\w.-]+\.md\b/gu;
const STATUS_STARTS = /\||[—–:(]| - | is | are /;
const LONGEST_LINE = 1000;

export function findIndexes(paths: string[]): string[] {
  return paths.filter((path) => INDEX.test(nameOf(path)));
}

/** Makes the signal of what the index of its folder, or of the folder above, says of it. */
export function indexEntries(files: ProjectFiles): (subject: Subject) => Clue | null {
  const entriesIn = memoize((folder: string) =>
    findIndexes(files.list(folder)).map((name) => readEntries(inFolder(folder, name), files)),
  );
  const nearby = memoize((folder: string) => [...new Set([folder, folderOf(folder)])].flatMap(entriesIn));
  return ({ path }) => {
    const indexes = nearby(folderOf(path));
    if (indexes.length === 0) return null;
    const clues = indexes.flatMap((entries) => entries.get(stem(nameOf(path))) ?? []);
    return clues.find(({ says }) => says !== "done") ?? clues[0] ?? null;
  };
}

function stem(name: string): string {
  return name.toLowerCase().replace(/\.(md|markdown)\.?$|\.$/, "");
}

function readEntries(index: string, files: ProjectFiles): Map<string, Clue> {
  const entries = new Map<string, Clue>();
  let heading = "";
  for (const line of (files.read(index) ?? "").split(/\r\n?|\n/)) {
    if (line.startsWith("#")) heading = line.replace(/^#+/, "").trim();
    if (!/^\s*([-*+|]|\d+\.)/.test(line) || line.length > LONGEST_LINE) continue;
    const remarks = line.replace(/\[[^\]]*\]\([^)]*\)|`[^`]*[./-][^`]*`/g, "|").split(STATUS_STARTS);
    const box = /^\s*[-*+] \[([ xX])\]/.exec(line)?.[1];
    // A long remark describes the work, and "Open the export dialog" is no status.
    const candidates = [...remarks.map((each) => each.trim()).filter((each) => each.split(" ").length <= 3), heading];
    const written = box ? (box === " " ? "open" : "done") : candidates.find(isProgress);
    if (!written) continue;
    const kind = classifyStatus(written);
    const says = kind === "done" || kind === "dropped" ? "done" : "live";
    const clue: Clue = {
      signal: "index",
      says,
      weight: FAIR,
      detail: `${index} lists it as "${written.replace(/[*_`]|[.)]+$/g, "")}".`,
    };
    for (const name of line.match(POINTER)?.join(" ").match(NAME) ?? []) {
      if (entries.get(stem(name))?.says !== "live") entries.set(stem(name), clue);
    }
  }
  return entries;
}

function isProgress(text: string): boolean {
  const kind = classifyStatus(text);
  return kind !== null && kind !== "draft" && kind !== "standing";
}
