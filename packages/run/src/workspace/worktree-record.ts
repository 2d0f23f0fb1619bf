import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { namesIn, removeIfEmpty } from "./disk.ts";
import { WorkspaceError } from "./workspace-error.ts";

const VERSION = 1;
const Pairs = v.array(v.tuple([v.string(), v.string()]));
const Commit = v.pipe(v.string(), v.hexadecimal());

const Holding = v.object({
  task: v.object({ id: v.string(), branch: v.string(), stem: v.string(), files: v.array(v.string()) }),
  base: Commit,
  /** The branch's tip when the worker got the folder. */
  start: Commit,
  continues: v.boolean(),
  /** The files in conflict, each with its stamp, and those of them that hold no markers. */
  conflicts: Pairs,
  unmarked: v.array(v.string()),
  /** The commit of the last save, if the worker has not had the folder since. */
  saved: v.nullable(Commit),
});
/** The task whose work a worktree may hold. With none, the worktree may be half made, and can be deleted. */
export type Holding = v.InferOutput<typeof Holding>;

const Facts = v.object({
  version: v.literal(VERSION),
  top: v.string(),
  /** From the run's folder, for a worktree that is moved along with the repository. */
  relativeTop: v.string(),
  holding: v.nullable(Holding),
});

const Made = v.object({ version: v.literal(VERSION), stamps: Pairs, entries: Pairs });
/** What install and setup made: a stamp for each file, and the index's entry for those that are tracked. */
export type Made = Omit<v.InferOutput<typeof Made>, "version">;

/** What must be known of one worktree after a kill. It lies in the run's folder. */
export class WorktreeRecord {
  readonly #folder: string;

  constructor(
    private readonly runFolder: string,
    private readonly name: string,
  ) {
    this.#folder = join(runFolder, "worktrees");
  }

  static namesIn(runFolder: string): string[] {
    return namesIn(join(runFolder, "worktrees")).flatMap((file) => /^([^.]+)\.json$/.exec(file)?.[1] ?? []);
  }

  get exists(): boolean {
    return existsSync(this.#file("json"));
  }

  read(): { top: string; holding: Holding | null } {
    const { top, relativeTop, holding } = this.#read("json", Facts);
    const moved = resolve(this.runFolder, relativeTop);
    if (holding) holding.task.stem = resolve(this.runFolder, holding.task.stem);
    return { top: existsSync(moved) ? moved : top, holding };
  }

  readMade(): Made {
    return existsSync(this.#file("made.json")) ? this.#read("made.json", Made) : { stamps: [], entries: [] };
  }

  write(top: string, held: Holding | null): void {
    const holding = held && { ...held, task: { ...held.task, stem: relative(this.runFolder, held.task.stem) } };
    // Only this step must outlast a power cut: without it, work could be taken for disposable.
    const fsync = holding?.saved === null;
    this.#write("json", { top, relativeTop: relative(this.runFolder, top), holding }, fsync);
  }

  writeMade(made: Made): void {
    if (made.stamps.length > 0) this.#write("made.json", made, true);
    else rmSync(this.#file("made.json"), { force: true });
  }

  delete(): void {
    for (const ending of ["made.json", "json"]) rmSync(this.#file(ending), { force: true });
  }

  static tidy(runFolder: string): void {
    removeIfEmpty(join(runFolder, "worktrees"));
  }

  #file(ending: string): string {
    return join(this.#folder, `${this.name}.${ending}`);
  }

  /** In one go: each step of a write in the background would wait behind all that other agents have to do. */
  #write(ending: string, data: object, fsync: boolean): void {
    mkdirSync(this.#folder, { recursive: true });
    const text = `${JSON.stringify({ version: VERSION, ...data })}\n`;
    writeFileAtomic.sync(this.#file(ending), text, { fsync });
  }

  #read<Schema extends v.GenericSchema>(ending: string, schema: Schema): v.InferOutput<Schema> {
    let cause = "is damaged. Delete it, and look for unsaved work in the folders that git worktree list names.";
    try {
      const found = JSON.parse(readFileSync(this.#file(ending), "utf8"));
      if (found.version > VERSION) cause = `is in version ${found.version} of its format. Upgrade Squad.`;
      return v.parse(schema, found);
    } catch {
      throw new WorkspaceError("run-record-unreadable", `${this.#file(ending)} ${cause}`);
    }
  }
}

/** The worktrees that a run still has. `task` is null for one that holds nothing of its own. */
export function leftWorktrees(runFolder: string): { top: string; task: Holding["task"] | null }[] {
  return WorktreeRecord.namesIn(runFolder).map((name) => {
    const { top, holding } = new WorktreeRecord(runFolder, name).read();
    return { top, task: holding && existsSync(top) ? holding.task : null };
  });
}
