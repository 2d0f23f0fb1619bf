import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { countMasks, readText } from "@squad/decisions/internal";
import { isWithin } from "@squad/paths";
import { allows } from "../sdk/tool-names.ts";
import { type Fence, Refused, type Target } from "./fence.ts";
import type { FileWrite } from "./file-writes.ts";
import type { Lockouts } from "./lockouts.ts";

/** Keeps what files held, so that changes can be undone. `trash.record()` of `@squad/undo` gives one. */
export interface TurnRecording {
  before(path: string): Promise<void>;
  after(path: string): Promise<void>;
  finish(): Promise<string | null>;
}

/** What the turns of one request share. */
export interface Ledger {
  recording?: (() => Promise<TurnRecording>) | undefined;
  /** The files that were changed. */
  files: Set<string>;
  /** The agent that wrote each file in the decisions' inbox. */
  inboxAuthors: Map<string, string>;
}

interface WriteRules {
  agent: string;
  tools: string[];
  fence: Fence;
  /** Undefined when reviewer lockouts are off. */
  lockouts: Lockouts | undefined;
  /** The turns under way in the same folder. */
  running: Set<TurnChanges>;
}

/** The files that one agent changes in one turn: whether it may, and the record that it did. */
export class TurnChanges {
  /** What each file that it was allowed to write held when last seen, by real path. */
  private readonly claimed = new Map<string, string>();
  /** The same for files under a lockout, from its first command on. */
  private readonly watched = new Map<string, string>();

  constructor(
    private readonly rules: WriteRules,
    private readonly ledger: Ledger,
  ) {
    rules.running.add(this);
  }

  /** Throws `Refused` unless every write may go ahead. */
  async prepare(writes: FileWrite[]): Promise<void> {
    // Nothing is awaited between the checks and the claim, so two agents cannot both pass.
    const targets = writes.map((write) => this.check(write));
    for (const { real } of targets) if (!this.claimed.has(real)) this.claimed.set(real, contentOf(real));
    for (const { real, path, inInbox } of targets) {
      if (inInbox) this.ledger.inboxAuthors.set(path, this.rules.agent);
      else await (await this.ledger.recording?.())?.before(real);
    }
    for (const [index, { real }] of targets.entries()) {
      if (writes[index]?.needs === "create") mkdirSync(dirname(real), { recursive: true });
    }
  }

  wasPrepared(path: string): boolean {
    return this.claimed.has(this.rules.fence.checkWrite(path).real);
  }

  /** Call it after a file tool, whether or not it succeeded. */
  async settle(paths: string[]): Promise<void> {
    const changed: string[] = [];
    for (const { real, path, inInbox } of paths.map((given) => this.rules.fence.locate(given))) {
      if (inInbox || !this.claimed.has(real)) continue;
      const content = contentOf(real);
      if (content !== this.claimed.get(real)) changed.push(path);
      this.claimed.set(real, content);
      await (await this.ledger.recording?.())?.after(real);
    }
    for (const path of changed) this.ledger.files.add(path);
    if (changed.length > 0) await this.rules.lockouts?.noteRevision(this.rules.agent, changed);
  }

  /** Call it before a tool whose writes cannot be seen coming: a command, or an MCP server's. */
  watchLockedFiles(): void {
    for (const { path } of this.rules.lockouts?.list() ?? []) {
      if (!this.watched.has(path)) this.watched.set(path, contentOf(join(this.rules.fence.folder, path)));
    }
  }

  /** Describes each change that such a tool made to a file that this agent is locked out of. */
  async findBypasses(): Promise<string[]> {
    const { agent, fence, lockouts } = this.rules;
    const bypasses: string[] = [];
    for (const [path, earlier] of this.watched) {
      const content = contentOf(join(fence.folder, path));
      if (content === earlier) continue;
      this.watched.set(path, content);
      const authors = (lockouts?.list() ?? []).filter((lockout) => lockout.path === path).map(({ author }) => author);
      if (authors.includes(agent)) {
        bypasses.push(
          `${path} changed through the shell or an MCP tool while ${agent} is locked out of it. The change is not reviewed, and the lockout stands.`,
        );
      } else if (!this.others().some((other) => authors.includes(other.rules.agent))) {
        await lockouts?.noteRevision(agent, [path]);
      }
    }
    return bypasses;
  }

  /** Frees its files for the other agents. */
  async finish(): Promise<string[]> {
    try {
      // A tool that was cut short reports nothing.
      await this.settle([...this.claimed].filter(([real, seen]) => contentOf(real) !== seen).map(([real]) => real));
      return await this.findBypasses();
    } finally {
      this.rules.running.delete(this);
    }
  }

  private check({ path: given, needs, added, removed }: FileWrite): Target {
    const { agent, tools, fence, lockouts } = this.rules;
    const target = fence.checkWrite(given);
    const { path, real } = target;
    const existing = statSync(real, { throwIfNoEntry: false });
    // A patch can add a file over one that exists.
    const tool = existing ? "edit" : needs;
    if (!allows(tools, tool)) throw new Refused(`You may not ${tool} files, so ${path} stays as it is.`);
    if (existing?.isFile() === false) throw new Refused(`${given} is not a plain file.`);
    // Its other names cannot be found, and may lie outside the folder: pnpm links packages to a store for all projects.
    if (existing && existing.nlink > 1) {
      throw new Refused(
        `${path} is a hard link, so a write would change it in other places too. Leave it, or ask the user to replace it with a copy.`,
      );
    }
    const lockout = lockouts?.list().find((lockout) => lockout.author === agent && isWithin(lockout.path, path));
    if (lockout) {
      throw new Refused(
        `You are locked out of ${path}: ${lockout.reviewer} rejected your work on it (${lockout.reason}). Another agent must revise it, or the user can lift this with /unlock.`,
      );
    }
    const writer = this.others().find((other) => other.claimed.has(real));
    if (writer)
      throw new Refused(`${writer.rules.agent} is working on ${path}. Leave it, and say what you wanted to change.`);
    const masks = { added: countMasks(added), removed: countMasks(removed) };
    const standsForRealText =
      masks.added > masks.removed || (masks.removed > 0 && countMasks(readText(real) ?? "") < masks.removed);
    if (standsForRealText && !target.inInbox) throw maskRefusal();
    return target;
  }

  private others(): TurnChanges[] {
    return [...this.rules.running].filter((other) => other !== this);
  }
}

export function maskRefusal(): Refused {
  return new Refused(
    "This would put a mask in place of real text. Squad masks e-mail addresses and secrets in what you read; the files hold the real values. Edit around the masked parts.",
  );
}

function contentOf(path: string): string {
  try {
    return statSync(path).isFile() ? createHash("sha256").update(readFileSync(path)).digest("hex") : "other";
  } catch {
    return "none";
  }
}
