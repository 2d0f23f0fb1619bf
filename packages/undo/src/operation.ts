import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { ownIdentity } from "@squad/processes";
import * as v from "valibot";
import type { Boundary } from "./boundary.ts";
import { erase, flushFolder, look, namesIn } from "./files.ts";
import { Journal, type Step } from "./journal.ts";
import { attempt } from "./obstacle.ts";
import { Transfer } from "./transfer.ts";
import { UndoError } from "./undo-error.ts";

const VERSION = 1;
const FOLDER_NAME = /^(\d+)-([0-9a-f]{8})$/;
const SCRAP = "scrap-";
const STATES = ["unfinished", "applied", "partly-undone", "undone"] as const;

/** `unfinished` is still running, or was killed. */
export type OperationState = (typeof STATES)[number];

const Header = v.object({
  version: v.literal(VERSION),
  label: v.string(),
  time: v.pipe(v.string(), v.isoTimestamp()),
  root: v.string(),
  rootFromTrash: v.string(),
  /** The process that made it. */
  owner: v.optional(v.string()),
});
type Header = v.InferOutput<typeof Header>;

/** One operation's folder in the trash. All that changes it is called under the lock. */
export class Operation {
  readonly id: string;
  private loaded: Journal | undefined;

  private constructor(
    readonly folder: string,
    readonly header: Header,
  ) {
    this.id = idOf(folder);
  }

  /** Builds the folder under another name, so that an operation is there whole, and on the disk, or not at all. */
  static create({ root, trash }: Boundary, label: string, steps: readonly Step[], payload?: unknown): Operation {
    const last = Number.parseInt(basename(operationFolders(trash)[0] ?? "0"), 10);
    const name = `${String(last + 1).padStart(6, "0")}-${randomBytes(4).toString("hex")}`;
    const time = new Date().toISOString();
    const header: Header = {
      version: VERSION,
      label,
      time,
      root,
      rootFromTrash: relative(trash, root),
      owner: ownIdentity(),
    };
    const draft = join(trash, SCRAP + name);
    const journal = new Journal(join(draft, "journal.jsonl"));
    try {
      for (const part of ["before", "after"]) mkdirSync(join(draft, part), { recursive: true });
      writeFileSync(join(draft, "operation.json"), `${JSON.stringify(header, null, 2)}\n`, { flush: true });
      if (payload !== undefined) writeFileSync(join(draft, "payload.json"), JSON.stringify(payload), { flush: true });
      writeFileSync(join(draft, "is-unfinished"), "");
      journal.announce(steps);
      journal.flush();
      // Windows renames no folder that holds an open file.
      journal.close();
      flushFolder(draft);
      renameSync(draft, join(trash, name));
      flushFolder(trash);
    } finally {
      journal.close();
      attempt(() => erase(draft));
    }
    const operation = new Operation(join(trash, name), header);
    operation.loaded = journal.movedTo(operation.journalFile);
    return operation;
  }

  static open(folder: string): Operation {
    const found = readOrRefuse(folder, () => JSON.parse(readFileSync(join(folder, "operation.json"), "utf8")));
    if (found?.version > VERSION) {
      throw new UndoError(
        "trash-too-new",
        `Operation ${idOf(folder)} is in version ${found.version} of the trash format, and this Squad reads version ${VERSION}. Upgrade Squad.`,
      );
    }
    return new Operation(
      folder,
      readOrRefuse(folder, () => v.parse(Header, found)),
    );
  }

  get journal(): Journal {
    this.loaded ??= readOrRefuse(this.folder, () => Journal.read(this.journalFile));
    return this.loaded;
  }

  /** Null once the operation has been emptied out of the trash. */
  get state(): OperationState | null {
    const names = namesIn(this.folder);
    return names.length === 0 ? null : (STATES.find((state) => names.includes(`is-${state}`)) ?? "unfinished");
  }

  /** The state is the name of an empty file, so it changes at a stroke and on a full disk. */
  enter(state: OperationState): void {
    const marker = join(this.folder, `is-${state}`);
    if (!attempt(() => renameSync(join(this.folder, `is-${this.state}`), marker))) writeFileSync(marker, "");
  }

  payload(): unknown {
    const file = join(this.folder, "payload.json");
    return look(file) ? readOrRefuse(this.folder, () => JSON.parse(readFileSync(file, "utf8"))) : undefined;
  }

  /** The relative path still holds after the project has been moved or copied with its trash. */
  belongsTo({ root, formerRoots, trash }: Boundary): boolean {
    const places = [this.header.root, resolve(trash, this.header.rootFromTrash)];
    return places.some((place) => place === root || formerRoots.includes(place));
  }

  /** Where the content from before a step is kept, and where undoing it keeps the content from after it. */
  kept(side: "before" | "after", step: number | string): string {
    return `${this.folder}/${side}/${step}`;
  }

  keptSteps(): string[] {
    return namesIn(join(this.folder, "before")).filter((name) => /^\d+$/.test(name));
  }

  transfer({ step }: Step): Transfer {
    return new Transfer(`${this.id}-${step}`);
  }

  close(): void {
    this.loaded?.close();
  }

  /** Deletes it for good. It is renamed first, so that a kill leaves no operation with files missing. */
  discard(): void {
    this.close();
    const scrap = join(dirname(this.folder), SCRAP + basename(this.folder));
    renameSync(this.folder, scrap);
    erase(scrap);
  }

  private get journalFile(): string {
    return join(this.folder, "journal.jsonl");
  }
}

/** Newest first. The order is that of the lock, whatever the clock said. */
export function operationFolders(trash: string): string[] {
  return namesIn(trash)
    .filter((name) => FOLDER_NAME.test(name))
    .sort((a, b) => Number.parseInt(b, 10) - Number.parseInt(a, 10))
    .map((name) => join(trash, name));
}

export function findOperation(trash: string, id: string): Operation {
  const folder = operationFolders(trash).find((candidate) => idOf(candidate) === id);
  if (folder) return Operation.open(folder);
  throw new UndoError("no-such-operation", `The trash has no operation ${id}. See what it has: squad trash list`);
}

/** Clears what a process left that was killed while it created or discarded an operation. */
export function sweepScraps(trash: string): void {
  for (const name of readdirSync(trash)) if (name.startsWith(SCRAP)) attempt(() => erase(join(trash, name)));
}

/** Clears the half-written file that a killed apply left in the project, for when it is run again and never undone. */
export function sweepKilledWrite(boundary: Boundary): void {
  attempt(() => {
    for (const folder of operationFolders(boundary.trash)) {
      const operation = Operation.open(folder);
      if (!operation.belongsTo(boundary)) continue;
      const step = operation.state === "unfinished" ? operation.journal.stepsTaken().at(-1) : undefined;
      if (step?.is === "change") operation.transfer(step).sweep(dirname(boundary.locate(step.path)));
      return;
    }
  });
}

export function idOf(folder: string): string {
  return FOLDER_NAME.exec(basename(folder))?.[2] ?? "";
}

function readOrRefuse<T>(folder: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new UndoError(
      "trash-damaged",
      `Operation ${idOf(folder)} cannot be read (${(error as Error).message}). Its files are in ${folder}: take what you need, then delete that folder.`,
    );
  }
}
