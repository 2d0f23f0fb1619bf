import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@squad/formats/internal";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { readIfPresent } from "../files.ts";
import { HygieneError } from "../hygiene-error.ts";

const VERSION = 1;
const FILE = "redirects.json";

const Versioned = v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() }));
const Contents = v.object({ redirects: v.array(v.object({ from: v.string(), to: v.string() })) });

/**
 * From each spec that Squad removed as a copy, or archived, to where its text lives on. Tasks keep the old path, and
 * this keeps them linked. An entry counts only while nothing is at `from`, so an undo has none to take back.
 */
export function readRedirects(folder: string): Map<string, string> {
  const file = join(folder, FILE);
  const bytes = readIfPresent(file);
  if (!bytes) return new Map();
  const stored = v.safeParse(Versioned, decode(bytes));
  if (stored.success && stored.output.version > VERSION) {
    throw new HygieneError("unreadable-redirects", `${file} was written by a newer Squad. Upgrade Squad.`);
  }
  if (!v.is(Contents, stored.output)) {
    const fix = "Mend it, or delete it: tasks that name a removed copy then stop protecting the copy that was kept.";
    throw new HygieneError("unreadable-redirects", `${file} is damaged. ${fix}`);
  }
  return new Map(stored.output.redirects.map(({ from, to }) => [from, to]));
}

/** The caller holds the trash's lock. */
export function addRedirects(folder: string, added: { from: string; to: string }[]): void {
  if (added.length === 0) return;
  const all = readRedirects(folder);
  for (const { from, to } of added) all.set(from, to);
  const redirects = Array.from(all, ([from, to]) => ({ from, to }));
  mkdirSync(folder, { recursive: true });
  writeFileAtomic.sync(join(folder, FILE), `${JSON.stringify({ version: VERSION, redirects }, null, 2)}\n`);
}
