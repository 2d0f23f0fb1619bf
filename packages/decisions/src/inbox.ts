import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, parse, sep } from "node:path";
import { readNote } from "./entries.ts";
import { decode, isMisread, readBytes } from "./text-file.ts";

export const INBOX = ".squad/decisions/inbox";
export const LONGEST_DECISION = 1_000_000;
// Hidden files, and what editors and file managers leave about.
const NO_NOTE = /(^|\/)\.|~$|\.(swp|tmp)$|(^|\/)(thumbs\.db|desktop\.ini)$/i;

interface Note {
  /** Relative to the inbox, with `/`. */
  name: string;
  text: string;
  title: string;
  /** False if the title comes from the file's name. */
  hasHeading: boolean;
  author: string | undefined;
  body: string;
}

interface Inbox {
  notes: Note[];
  skipped: { name: string; reason: string }[];
}

export function readInbox(folder: string): Inbox {
  const inbox: Inbox = { notes: [], skipped: [] };
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  for (const name of names.map((path) => path.split(sep).join("/")).sort()) {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory() || NO_NOTE.test(name)) continue;
    const skip = (reason: string): void => void inbox.skipped.push({ name, reason });
    if (!stats.isFile()) skip("it is not a plain file");
    else if (stats.size > LONGEST_DECISION) skip("it is over 1 MB");
    else {
      const bytes = readBytes(join(folder, name)) ?? Buffer.alloc(0);
      const text = decode(bytes).trim();
      const { title, author, body } = readNote(text);
      if (text.includes("\0")) skip("it is not text");
      else if (isMisread(bytes, text)) skip("it is not saved as UTF-8");
      // An empty file may be one that is still being written.
      else if (text)
        inbox.notes.push({ name, text, author, body, title: title || titleOf(name), hasHeading: Boolean(title) });
    }
  }
  return inbox;
}

function titleOf(fileName: string): string {
  return parse(fileName).name.replace(/[-_]+/g, " ").trim() || fileName;
}
