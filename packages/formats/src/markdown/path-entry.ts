import { posix } from "node:path";
import { classifyLabel } from "./files-label.ts";

const BOX = /^\[[ xX]\]\s+/;
const LEAD_WORDS = /^[*_]*(\p{L}[\p{L} /-]{0,30}?)(?: \([^()]*\))?[*_]*:[*_]*\s+/u;
const ENTRY = /^[*_\s]*(?:`([^`]+)`|\[`?([^\]`]+)`?\]\([^)]*\))[*_]*|^\s*(\S+)/;
const SEPARATOR = /^\s*(?:\([^()]*\)\s*)?(?:[,;+&]\s*(?:and |or )?|and |or |→|->)\s*/;
const LINE_NUMBERS = /(?:::?[\w~,–-]+(?:\(\))?|#L?\d[\w-]*)+$/;
export const NAMES_WITHOUT_EXTENSION =
  /^(?:[A-Z][a-z]+(?<!Pro)file|makefile|justfile|LICENSE|CODEOWNERS|README|CHANGELOG)$/;
const LONGEST_PATH = 1000;
const MOST_WORDS_BEFORE_A_PATH = 2;

/** The paths that a bullet or table cell starts with. What follows them is a remark, even if it names a file. */
export function pathsInEntry(entry: string): string[] {
  let rest = entry.trim().replace(BOX, "");
  const lead = LEAD_WORDS.exec(rest);
  if (lead?.[1] && !NAMES_WITHOUT_EXTENSION.test(lead[1]) && !lead[1].endsWith("/")) {
    if (classifyLabel(lead[1]) === "reading") return [];
    rest = rest.slice(lead[0].length);
  }
  const paths: string[] = [];
  for (let skipped = 0; skipped <= MOST_WORDS_BEFORE_A_PATH; ) {
    const match = ENTRY.exec(rest);
    if (!match) break;
    const quoted = match[1] ?? match[2];
    const word = match[3] ?? "";
    const bare = word.replace(/[,;]$/, "");
    const path = quoted === undefined ? asPath(unwrapped(bare), false) : asPath(quoted, true);
    rest = rest.slice(match[0].length - (word.length - bare.length));
    if (path) {
      paths.push(path);
      const separator = SEPARATOR.exec(rest);
      if (!separator) break;
      rest = rest.slice(separator[0].length);
    } else if (paths.length > 0 || quoted !== undefined || classifyLabel(word) === "reading") break;
    else skipped++;
  }
  return paths;
}

function unwrapped(word: string): string {
  return word
    .replace(/[.:]$/, "")
    .replace(/^(\*\*|["'])(.+?):?\1$/, "$2")
    .replaceAll("\\_", "_");
}

export function asPath(written: string, quoted: boolean): string | null {
  if (written.length > LONGEST_PATH) return null;
  const path = written
    .trim()
    .replace(/ \(.*\)$/, "")
    .replace(LINE_NUMBERS, "")
    .replaceAll("\\", "/");
  if (/:\/\/|[<>|="`$]|\(\)|^[-~(]|\s[-/]/.test(path)) return null;
  const hasExtension = /(?:^|[^.])\.[a-z*{][\w*{},-]*$/i.test(path) && !/^(e\.g|i\.e)$/i.test(path);
  // Bare, "and/or" and "CI/CD" are words: it takes a second slash, a last one or a wildcard to make a folder of them.
  const isFolder = quoted ? /^[^ ]*\//.test(path) : /\/.*\/|\/\**$|^[a-z.][\w.-]+\/(?!or$)[a-z][\w-]+$/.test(path);
  if (!hasExtension && !isFolder && !NAMES_WITHOUT_EXTENSION.test(path)) return null;
  const normal = posix.normalize(path).replace(/^\//, "");
  return /[\p{L}\p{N}*]/u.test(normal) ? normal : null;
}
