import { createHash } from "node:crypto";
import { join } from "node:path";
import { type Decision, readEntries } from "./entries.ts";
import { RuntimeError } from "./runtime-error.ts";
import { decode, encodeLike, isMisread, paragraphAfter, readBytes } from "./text-file.ts";

export const ACTIVE = ".squad/decisions/active.md";

export interface ArchiveChoice {
  /** These decisions, whatever their age. */
  ids?: string[];
  /** Decisions dated before this day. */
  before?: Date;
  now?: Date;
}

export interface ArchivePlan {
  decisions: (Omit<Decision, "body"> & { file: string })[];
  /** In order: the quarters' files, and only then the shortened log. `expect` is the SHA-256 of what is there now. */
  writes: { path: string; expect: string | null; content: Uint8Array }[];
}

export function planArchive(root: string, { ids = [], before, now = new Date() }: ArchiveChoice): ArchivePlan {
  const bytes = readBytes(join(root, ACTIVE)) ?? Buffer.alloc(0);
  const text = decode(bytes);
  const entries = readEntries(text);
  const unknown = ids.find((id) => !entries.some((entry) => entry.id === id));
  if (unknown !== undefined) {
    throw new RuntimeError("bad-decision", `No active decision has the id ${unknown}. See: squad decisions list`);
  }
  const chosen = entries
    .filter(({ id, date }) => ids.includes(id) || (before && date && date < dayOf(before)))
    .map((entry) => ({ ...entry, file: `.squad/decisions/archive/${quarterOf(entry.date ?? dayOf(now))}.md` }));
  if (chosen.length === 0) return { decisions: [], writes: [] };
  if (isMisread(bytes, text)) {
    throw new RuntimeError(
      "damaged-file",
      `${ACTIVE} is not valid UTF-8, so moving its text would change it. Save it as UTF-8.`,
    );
  }

  const writes = [...new Set(chosen.map(({ file }) => file))].sort().map((path) => {
    const existing = readBytes(join(root, path));
    const start = existing ?? encodeLike(bytes, `# Decisions of ${path.slice(-10, -3)}\n`);
    const moved = chosen
      .filter(({ file }) => file === path)
      .map(({ from, to }) => `${text.slice(from, to).trimEnd()}\n`);
    const content = Buffer.concat([start, paragraphAfter(start, moved.join("\n"))]);
    return { path, expect: existing ? sha256(existing) : null, content };
  });
  const kept = [...chosen, { from: text.length }].map(({ from }, index) =>
    text.slice(chosen[index - 1]?.to ?? 0, from),
  );
  return {
    decisions: chosen.map(({ id, title, author, date, file }) => ({ id, title, author, date, file })),
    writes: [...writes, { path: ACTIVE, expect: sha256(bytes), content: encodeLike(bytes, kept.join("")) }],
  };
}

export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

function quarterOf(day: string): string {
  return `${day.slice(0, 4)}-Q${Math.ceil(Number(day.slice(5, 7)) / 3)}`;
}

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
