import picomatch from "picomatch";

const WILDCARD = /[*?[{]/;
// What ends in any other way may be a folder: `src/profile`, `v1.2`, `App.Core`, `[...slug]`, `.github`.
const FILE_NAME = /[*?][^/]*$|[^/.]\.[a-z{][^./]*$|(^|\/)(Docker|Gem|[Jj]ust|[Mm]ake|Proc|Rake)file$/;
// Matching takes a name's length to the power of the stars in the glob.
const MANY_STARS = /(\*[^*]+){4}/;
// From the start, or from the end where negative.
const SEGMENTS_COMPARED = [-1, 1, -2, 2, 0, 3, 4, -3, 5];

/** A declared path, folder or glob, ready to be compared. Letter case is ignored, as many file systems do. */
export class FilePattern {
  static readonly SLOTS: number = 2 * SEGMENTS_COMPARED.length;

  /** The part before any wildcard, in whole segments. */
  readonly base: string;
  /** In lower case, with no empty segments. */
  readonly text: string;
  readonly isGlob: boolean;
  readonly #mayBeFolder: boolean;
  #segments: string[] | undefined;

  constructor(written: string) {
    this.text = written
      .normalize("NFC")
      .toLowerCase()
      .replace(/(?<=^|\/)\.?(\/|$)/g, "")
      .replace(/\/$/, "");
    const wildcard = this.text.search(WILDCARD);
    this.isGlob = wildcard >= 0;
    this.base = this.isGlob ? this.text.slice(0, Math.max(0, this.text.lastIndexOf("/", wildcard))) : this.text;
    this.#mayBeFolder = !FILE_NAME.test(written);
  }

  /** Whether some file could belong to both. In doubt, it says yes. */
  overlaps(other: FilePattern): boolean {
    if (!holds(this.base, other.base) && !holds(other.base, this.base)) return false;
    // Brackets may be part of a name, and a folder may be named like a file.
    if (holds(this.text, other.text) || holds(other.text, this.text)) return true;
    return (!this.isGlob && !other.isGlob) || pathsMeet(this.#reach(), other.#reach());
  }

  /** Whether this names the file, or a folder that holds it. */
  covers(file: string): boolean {
    const path = new FilePattern(file).text;
    return holds(this.text, path) || (this.isGlob && pathsMeet(this.#reach(), path.split("/"), matches));
  }

  /** The start, or the end reversed, of one segment. Where two globs meet, one's text starts with the other's in each slot. */
  fixedText(slot: number): string {
    const [segments, place] = [this.#reach(), SEGMENTS_COMPARED[slot >> 1] ?? 0];
    const passed = place < 0 ? segments.slice(place) : segments.slice(0, place + 1);
    const [start, end] = fixedEnds(passed.includes("**") ? "" : (segments.at(place) ?? ""));
    return slot % 2 === 0 ? start : end.split("").reverse().join("");
  }

  /** Its segments, and `**` after them if it looks like a folder. */
  #reach(): string[] {
    if (this.#segments) return this.#segments;
    // Braces that span folders are not taken apart: anything below them may match.
    const segments = this.text
      .replace(/[^/{]*\{[^}]*\/.*/s, "**")
      .split("/")
      .filter(Boolean);
    this.#segments = this.#mayBeFolder ? [...segments, "**"] : segments;
    return this.#segments;
  }
}

function holds(folder: string, path: string): boolean {
  return folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));
}

/** The entries of `mine` that overlap one of `theirs`. */
export function overlappingFiles(mine: readonly string[], theirs: readonly string[]): string[] {
  const patterns = theirs.map((file) => new FilePattern(file));
  return mine.filter((file) => {
    const pattern = new FilePattern(file);
    return patterns.some((other) => pattern.overlaps(other));
  });
}

/** Whether a real file is among the declared paths, folders and globs. */
export function declares(declared: readonly string[], file: string): boolean {
  return declared.some((entry) => new FilePattern(entry).covers(file));
}

function pathsMeet(a: string[], b: string[], meet = segmentsMeet): boolean {
  // reached[j]: the part of `a` read so far can match the same folders as the first j segments of `b`.
  let reached = [true];
  for (let i = 0; ; i++) {
    const next: boolean[] = [];
    for (let j = 0; j <= b.length; j++) {
      if (!reached[j]) continue;
      const [mine, theirs] = [a[i], b[j]];
      if (mine === "**" || theirs === "**") [reached[j + 1], next[j]] = [true, true];
      else if (mine !== undefined && theirs !== undefined && meet(mine, theirs)) next[j + 1] = true;
    }
    if (i === a.length) return reached[b.length] === true;
    reached = next;
  }
}

function segmentsMeet(a: string, b: string): boolean {
  if (!WILDCARD.test(a)) return matches(b, a);
  return WILDCARD.test(b) ? endsMeet(a, b) : matches(a, b);
}

function endsMeet(a: string, b: string): boolean {
  const [[startA, endA], [startB, endB]] = [fixedEnds(a), fixedEnds(b)];
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}

function fixedEnds(segment: string): [string, string] {
  const parts = segment.split(/[*?[\]{}]/);
  return [parts[0] ?? "", parts.at(-1) ?? ""];
}

const matchers = new Map<string, (name: string) => boolean>();

function matches(glob: string, name: string): boolean {
  if (glob === name || !WILDCARD.test(glob)) return glob === name;
  if (MANY_STARS.test(glob)) return endsMeet(glob, name);
  // Round brackets are plain text, as in `app/(shop)/`.
  const matcher = matchers.get(glob) ?? picomatch(glob.replace(/[()]/g, "\\$&"), { dot: true, nonegate: true });
  matchers.set(glob, matcher);
  return matcher(name);
}
