import { parsePatch, type StructuredPatch } from "diff";

export interface PatchLine {
  kind: "added" | "removed" | "same";
  /** In the new file, or in the old one for a line that is removed. */
  number: number;
  text: string;
  startsHunk: boolean;
}

export interface PatchFile {
  path: string;
  /** What happened to it, if it was not just edited. */
  remark: string | null;
  lines: PatchLine[];
}

/** Reads what `git diff` prints. Each file is read alone, since masking a secret can change its count of lines. */
export function readPatch(patch: string): PatchFile[] {
  return patch.split(/(?<=\n)(?=diff --git )/).flatMap((part) => {
    try {
      return readFiles(part);
    } catch {
      const [head = "", ...rest] = part.trimEnd().split("\n");
      const lines = rest.map(
        (text, place): PatchLine => ({ kind: "same", number: place + 1, text, startsHunk: false }),
      );
      return { path: head.replace(/^.* "?b\//, ""), remark: "shown as git printed it", lines };
    }
  });
}

function readFiles(patch: string): PatchFile[] {
  return parsePatch(patch)
    .filter(({ oldFileName, newFileName }) => oldFileName || newFileName)
    .map((file) => ({
      path: withoutPrefix(file.isDelete ? file.oldFileName : file.newFileName),
      remark: remarkOn(file),
      lines: file.hunks.flatMap(({ oldStart, newStart, lines }) => {
        let [before, after] = [oldStart, newStart];
        return lines
          .filter((line) => !line.startsWith("\\"))
          .map((line, place): PatchLine => {
            const kind = line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "same";
            const number = kind === "removed" ? before : after;
            if (kind !== "added") before++;
            if (kind !== "removed") after++;
            return { kind, number, text: line.slice(1).replace(/\r$/, ""), startsHunk: place === 0 };
          });
      }),
    }));
}

function remarkOn(file: StructuredPatch): string | null {
  const remarks = [
    file.isCreate && "new",
    file.isDelete && "deleted",
    file.isRename && `moved from ${withoutPrefix(file.oldFileName)}`,
    file.isBinary && "binary",
    file.oldMode && file.newMode && `mode ${file.newMode}`,
  ];
  return remarks.filter(Boolean).join(", ") || null;
}

function withoutPrefix(name = ""): string {
  return name.replace(/^[ab]\//, "");
}
