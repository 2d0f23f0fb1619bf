import type { Convention, ListEntry, ToolSign } from "./convention.ts";
import { parsedOnce } from "./parsed-once.ts";

const TRACK = /^((?:.*\/)?conductor)\/tracks\/([^/]+)$/i;
// A mark, and the first link to a track that comes before the next mark.
const ENTRY = /\[([ xX~])\](?:(?!\[[ xX~]\])[\s\S]){0,1000}?tracks\/([^/\s)\]]+)/g;
const REGISTRY = /^((?:.*\/)?conductor)\/tracks\.md$/i;
// The two lines that the tool writes, and the rule above them. An entry with notes of someone's own is not matched.
const PLAIN_ENTRY =
  /^(?:---[ \t]*(?:\r?\n)+)?(?:- |## )\[[xX]\] .*(?:\r?\n){1,2}[ \t]*[*_]Link: \[[^\]\n]*\]\([^)\n]*?tracks\/([^/\s)]+)[^)\n]*\)[*_][ \t]*(?:\r?\n)*(?=^---|^(?:- |## )\[|(?![\s\S]))/gm;

const registry = parsedOnce((text) => new Map(Array.from(text.matchAll(ENTRY), ([, mark, id]) => [id, mark])));

export const conductor: Convention = {
  name: "Conductor",
  bundles: /(^|\/)conductor\/(tracks|archive)\/[^/]+$/i,
  records: /(^|\/)conductor\/((index|product|product-guidelines|tech-stack|workflow|tracks)\.md$|code_styleguides\/)/i,
  archive: (path) => (TRACK.test(path) ? path.replace(TRACK, "$1/archive/$2") : null),
  entriesIn(file, text): ListEntry[] {
    const top = REGISTRY.exec(file)?.[1];
    return Array.from(top ? text.matchAll(PLAIN_ENTRY) : [], ({ 0: entry, 1: id, index }) => ({
      path: `${top}/tracks/${id}`,
      start: index,
      end: index + entry.length,
    }));
  },
  sign(path, files): ToolSign | null {
    const track = TRACK.exec(path);
    if (!track) return null;
    const [, top, id] = track;
    // The registry is what the tool updates. A track's metadata often stays "new".
    const mark = registry(files, `${top}/tracks.md`)?.get(id);
    if (mark) return { done: /x/i.test(mark), detail: `tracks.md marks it [${mark}].` };
    const status = /"status"\s*:\s*"(\w+)"/.exec(files.read(`${path}/metadata.json`) ?? "")?.[1];
    if (!status || status === "new") return null;
    return { done: /^(completed?|done|cancell?ed)$/i.test(status), detail: `metadata.json says "${status}".` };
  },
};
