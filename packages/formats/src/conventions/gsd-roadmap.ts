import { addTo } from "../collections.ts";
import type { ProjectFiles } from "./convention.ts";
import { parsedOnce } from "./parsed-once.ts";

const ENTRY = /^(?:[ \t]*[-*] \[([ xX])\] +\**|#{2,4} *(?=Phase +[\d.]+ *:))Phase +(\d+(?:\.\d+)?)\b([^\r\n]*)/gim;
const AFTER_TITLE = /\*\*| [-–—] |[([]/;
const SHIPPED_ROADMAP = /^(v[\d.]+)-ROADMAP\.md$/;

interface Entry {
  /** The words of its title. */
  words: string[];
  /** Null for a heading. */
  ticked: boolean | null;
}

/** What the roadmaps say of the phase in one folder. */
export interface Phase {
  /** The current roadmap has a section with its number. */
  isDescribed: boolean;
  /** Its box in the current roadmap, if it has one. */
  isTicked: boolean | null;
  /** The completed milestone that it was part of. */
  shippedIn: string | undefined;
}

const entriesByNumber = parsedOnce((text) => {
  const entries = new Map<number, Entry[]>();
  for (const [, mark, number, rest = ""] of text.matchAll(ENTRY)) {
    const [title = ""] = rest.replace(/^[\s:*–—-]+/, "").split(AFTER_TITLE);
    addTo(entries, Number(number), { words: wordsOf(title), ticked: mark ? mark !== " " : null });
  }
  return entries;
});

/** A milestone may start again at phase 1, so a number alone does not say which phase a folder holds. */
export function readPhase(name: string, top: string, files: ProjectFiles): Phase {
  const number = Number.parseFloat(name);
  const entriesIn = (path: string): Entry[] => entriesByNumber(files, `${top}/${path}`)?.get(number) ?? [];
  const current = entriesIn("ROADMAP.md");
  // A completed milestone leaves a copy of the roadmap. A later copy may repeat the phases of earlier ones.
  const shipped = files
    .list(`${top}/milestones`)
    .flatMap((each) => SHIPPED_ROADMAP.exec(each)?.[1] ?? [])
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((version) => ({ version, entries: entriesIn(`milestones/${version}-ROADMAP.md`) }));
  const slug = wordsOf(name.replace(/^[\d.]+/, ""));
  const own = ownEntries(slug, [...current, ...shipped.flatMap(({ entries }) => entries)]);
  const boxes = current.filter((entry) => entry.ticked !== null && own.includes(entry) && fit(slug, entry) > 0);
  const isPutAway = (version: string): boolean =>
    files.list(`${top}/milestones/${version}-phases`).some((each) => Number.parseFloat(each) === number);
  const namesakes = shipped.filter(({ entries }) => entries.some((each) => each.ticked === null && own.includes(each)));
  // Where the shipped phase has been put away already, this folder is a later one of the same name.
  const lastPutAway = namesakes.findLastIndex(({ version }) => isPutAway(version));
  return {
    isDescribed: current.some(({ ticked }) => ticked === null),
    isTicked: boxes.length > 0 && lastPutAway < 0 ? boxes.every(({ ticked }) => ticked) : null,
    shippedIn: namesakes[lastPutAway + 1]?.version,
  };
}

/** The entries whose title fits the folder's name best. None, if different titles fit it as well as each other. */
function ownEntries(slug: string[], entries: Entry[]): Entry[] {
  const most = Math.max(...entries.map((entry) => fit(slug, entry)));
  const best = entries.filter((entry) => fit(slug, entry) === most);
  const isWithin = (a: Entry, b: Entry): boolean => a.words.every((word) => b.words.includes(word));
  return best.every((a) => best.every((b) => isWithin(a, b) || isWithin(b, a))) ? best : [];
}

function fit(slug: string[], { words }: Entry): number {
  return words.filter((word) => slug.includes(word)).length;
}

function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => word !== "and");
}
