import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ACTIVE, type ArchiveChoice, type ArchivePlan, dayOf, planArchive } from "./archive.ts";
import { type Decision, decisionId, readEntries, renderEntry } from "./entries.ts";
import { INBOX, LONGEST_DECISION, readInbox } from "./inbox.ts";
import { withLock } from "./lock.ts";
import { createMask, type Mask } from "./masking.ts";
import { RuntimeError } from "./runtime-error.ts";
import { appendParagraph, readText } from "./text-file.ts";

export interface NewDecision {
  title: string;
  body?: string;
  author: string;
}

export interface Recorded {
  decision: Decision;
  /** False if the log held it already. */
  added: boolean;
}

export interface InboxMerge {
  merged: (Recorded & { file: string })[];
  skipped: { file: string; reason: string }[];
}

export interface MergeOptions {
  dryRun?: boolean;
  /** Who is known to have written a file, by its path. It outranks what the file says. */
  authors?: ReadonlyMap<string, string>;
}

export interface DecisionLogOptions {
  /** The folder that holds `.squad/`. */
  root: string;
  /** For the lock, and for inbox files once they are merged. Keep it out of git. */
  stateFolder: string;
  /** Masks e-mail addresses and secrets in what is added. */
  scrub?: boolean;
}

export function openDecisionLog({ root, stateFolder, scrub = false }: DecisionLogOptions): DecisionLog {
  return new DecisionLog(root, stateFolder, createMask({ patterns: scrub }));
}

/** `decisions/active.md` and its inbox. Any number of processes may add to it at once. */
export class DecisionLog {
  private readonly file: string;

  constructor(
    private readonly root: string,
    private readonly stateFolder: string,
    private readonly mask: Mask,
  ) {
    this.file = join(root, ACTIVE);
  }

  /** The log as it is written. */
  text(): string {
    return readText(this.file) ?? "";
  }

  /** In the order of the file. */
  list(): Decision[] {
    return readEntries(this.text()).map(({ id, title, author, date, body }) => ({ id, title, author, date, body }));
  }

  async add(given: NewDecision): Promise<Recorded> {
    const decision = this.prepare(given);
    return this.whileLocked(() => {
      const added = !holds(this.text(), decision);
      if (added) this.append(decision);
      return { decision, added };
    });
  }

  /** Leaves a decision for a later merge. */
  dropInInbox(given: NewDecision): Recorded {
    const decision = this.prepare(given);
    mkdirSync(join(this.root, INBOX), { recursive: true });
    writeFileSync(join(this.root, INBOX, `${decision.id}.md`), renderEntry(decision));
    return { decision, added: true };
  }

  /** Appends each inbox file, and only then moves it away: a crash in between leaves a file that is known next time. */
  async mergeInbox({ dryRun = false, authors }: MergeOptions = {}): Promise<InboxMerge> {
    const folder = join(this.root, INBOX);
    const merge = (): InboxMerge => {
      const { notes, skipped } = readInbox(folder);
      let log = notes.length > 0 ? this.text() : "";
      const written = bareLines(log);
      const merged = notes.flatMap((note) => {
        const file = `${INBOX}/${note.name}`;
        const isInLog = written.includes(bareLines(note.text));
        // A migration appended it. It stays until `squad cleanup`, so that the migration can still be undone.
        if (isInLog && log.includes(`<!-- From ${file} -->`)) return [];
        const decision = this.prepare({ ...note, author: authors?.get(file) ?? note.author ?? "inbox" });
        // With no heading, the file's name is part of the decision, and its text alone may be as common as "Agreed."
        const added = !holds(log, decision) && !(isInLog && note.hasHeading);
        if (added) log += renderEntry(decision);
        if (added && !dryRun) this.append(decision);
        if (!dryRun) this.putAway(join(folder, note.name), decision.id);
        return { file, decision, added };
      });
      return { merged, skipped: skipped.map(({ name, reason }) => ({ file: `${INBOX}/${name}`, reason })) };
    };
    return dryRun || readInbox(folder).notes.length === 0 ? merge() : this.whileLocked(merge);
  }

  planArchive(choice: ArchiveChoice): ArchivePlan {
    return planArchive(this.root, choice);
  }

  /** Nothing is added to the log while `change` runs. Apply an archive's plan inside it. */
  whileLocked<T>(change: () => T | Promise<T>): Promise<T> {
    return withLock(this.stateFolder, "decisions", change);
  }

  private prepare({ title, body = "", author }: NewDecision): Decision {
    if (title.length + body.length > LONGEST_DECISION) {
      throw new RuntimeError(
        "bad-decision",
        "A decision can be at most 1 MB. Put the detail in a spec and link to it.",
      );
    }
    const line = (text: string): string => this.mask(text).replace(/\s+/g, " ").trim();
    const words = { title: line(title), body: this.mask(body).replace(/\r\n?/g, "\n").trim() };
    if (!words.title)
      throw new RuntimeError("bad-decision", "A decision needs a title. Say in a line what was decided.");
    const id = decisionId(title, body);
    return { id, ...words, author: line(author) || "unknown", date: dayOf(new Date()) };
  }

  private append(decision: Decision): void {
    appendParagraph(this.file, renderEntry(decision), "# Decisions\n\n");
  }

  private putAway(note: string, id: string): void {
    const folder = join(this.stateFolder, "merged-inbox", id);
    mkdirSync(folder, { recursive: true });
    renameSync(note, join(folder, basename(note)));
  }
}

function holds(log: string, { id }: Decision): boolean {
  return log.includes(`<!-- decision ${id} -->`);
}

/** Without the blank lines and outer spaces that editors change, so that one text can be sought in another. */
function bareLines(text: string): string {
  return [
    "",
    ...text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
    "",
  ].join("\n");
}
