import { bad, good, quiet, type Span, strong } from "./blocks.ts";

/** A patch as lines to read: each file's name, and then its changes. */
export function patchLines(patch: string): Span[] {
  const lines = patch.replace(/\r?\n$/, "").split(/\r?\n/);
  let inHunk = false;
  return lines.flatMap((line, index): Span[] => {
    const [next = "", afterNext = ""] = [lines[index + 1], lines[index + 2]];
    if (line.startsWith("--- ") && next.startsWith("+++ ") && afterNext.startsWith("@@")) {
      inHunk = false;
      return [strong(headingOf(nameIn(line), nameIn(next)))];
    }
    if (line.startsWith("diff --git ")) {
      inHunk = false;
      const hasHunks = lines.slice(index + 1, index + 9).find((later) => /^(--- |diff --git )/.test(later));
      // An empty file, a binary one or a bare rename has no other heading.
      return hasHunks?.startsWith("--- ") ? [] : [strong(line.slice("diff --git ".length))];
    }
    inHunk ||= line.startsWith("@@");
    if (!inHunk) return /^(Binary files|rename|(old|new) mode) /.test(line) ? [quiet(line)] : [];
    if (line.startsWith("+")) return [good(line)];
    return [line.startsWith("-") ? bad(line) : line.startsWith(" ") ? line : quiet(line)];
  });
}

function nameIn(header: string): string | null {
  const name = header.slice(4).trimEnd();
  return name === "/dev/null" ? null : name.replace(/^("?)[ab]\//, "$1");
}

function headingOf(before: string | null, after: string | null): string {
  if (before === null) return `${after} (new)`;
  if (after === null) return `${before} (deleted)`;
  return before === after ? after : `${before} → ${after}`;
}
