import { isUtf8 } from "node:buffer";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { groupBy } from "../collections.ts";
import { decode } from "../markdown/encoding.ts";
import { sourceOf } from "./known.ts";
import { type Mark, type ReadFile, SourceError, textAt } from "./task-source.ts";

/** The whole new content of a file, which may not exist yet. */
export interface FileEdit {
  path: string;
  bytes: Buffer;
}

type Named = { id: string; title: string };
type Replacement = Omit<Mark, "done"> & { text: string };

/** The edits with which a task's own tool would mark it done. None if it has no file, or its file no mark. */
export function markDone(task: Named, read: ReadFile, now: Date = new Date()): FileEdit[] {
  const marks = marksOf(task, read, now);
  return editsOf(
    marks.flatMap((mark) => (mark.done === null ? [] : { ...mark, text: mark.done })),
    read,
  );
}

/** The edits that put a task's own boxes or status back as they were `before`. All else that changed is kept. */
export function restoreMarks(task: Named, before: ReadFile, after: ReadFile): FileEdit[] {
  const now = new Date();
  const earlier = new Map(marksOf(task, before, now).map((mark) => [`${mark.path}\n${mark.key}`, mark]));
  const replacements = marksOf(task, after, now).flatMap((mark) => {
    const old = earlier.get(`${mark.path}\n${mark.key}`);
    return old ? { ...mark, text: textAt(before, old.path).slice(old.start, old.end) } : [];
  });
  return editsOf(replacements, after);
}

function marksOf({ id, title }: Named, read: ReadFile, now: Date): Mark[] {
  const cut = read(id) ? -1 : id.lastIndexOf("#");
  const [path, own] = cut < 0 ? [id, null] : [id.slice(0, cut), id.slice(cut + 1)];
  try {
    return (read(path) && sourceOf(path, read)?.marks?.({ path, own, title }, read, now)) || [];
  } catch (error) {
    // A file that someone has broken since is theirs to mend, and no reason to lose the task's work.
    if (error instanceof SourceError) return [];
    throw error;
  }
}

function editsOf(replacements: Replacement[], read: ReadFile): FileEdit[] {
  return [...groupBy(replacements, ({ path }) => path)].flatMap(([path, inFile]) => {
    const old = read(path) ?? Buffer.alloc(0);
    const bytes = replaceIn(old, inFile);
    return bytes.equals(old) ? [] : { path, bytes };
  });
}

/** Changes no other byte, whatever the encoding. */
function replaceIn(bytes: Buffer, replacements: Replacement[]): Buffer {
  const text = decode(bytes);
  const encoding = getBOMEncoding(bytes);
  const isWide = encoding === "utf-16le" || encoding === "utf-16be";
  const byteAt = isWide ? (offset: number): number => 2 + 2 * offset : byteFinder(bytes, text);
  const parts: Buffer[] = [];
  let copied = 0;
  for (const { start, end, text: put } of replacements.toSorted((a, b) => a.start - b.start)) {
    if (text.slice(start, end) === put) continue;
    const encoded = Buffer.from(put, isWide ? "utf16le" : "utf8");
    parts.push(bytes.subarray(copied, byteAt(start)), encoding === "utf-16be" ? encoded.swap16() : encoded);
    copied = byteAt(end);
  }
  return Buffer.concat([...parts, bytes.subarray(copied)]);
}

/**
 * For offsets in rising order. Where the bytes are not valid UTF-8, each must be beside an ASCII character: the nth
 * ASCII character of the text is still the nth ASCII byte.
 */
function byteFinder(bytes: Buffer, text: string): (offset: number) => number {
  let [read, at] = [0, 0];
  if (isUtf8(bytes)) {
    const bom = bytes.length - Buffer.byteLength(text);
    return (offset) => {
      [read, at] = [offset, at + Buffer.byteLength(text.slice(read, offset))];
      return bom + at;
    };
  }
  const skipToAscii = (): void => {
    while ((bytes[at] ?? 0) > 127) at++;
  };
  return (offset) => {
    for (; read < offset; read++) {
      if (text.charCodeAt(read) > 127) continue;
      skipToAscii();
      at++;
    }
    if (!(text.charCodeAt(offset) > 127)) skipToAscii();
    return at;
  };
}
