import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync } from "node:fs";
import * as v from "valibot";
import type { Fingerprint } from "./change-plan.ts";
import { attempt } from "./obstacle.ts";

const Index = v.pipe(v.number(), v.integer(), v.minValue(0));
const Content = v.nullable(v.string());

const Entry = v.variant("is", [
  v.object({ is: v.literal("move"), step: Index, path: v.string(), to: v.string() }),
  v.object({ is: v.literal("change"), step: Index, path: v.string(), before: Content, after: v.optional(Content) }),
  v.object({ is: v.literal("begun"), step: Index, folders: v.optional(v.array(v.string())) }),
  v.object({ is: v.literal("seen"), step: Index, after: Content }),
  v.object({ is: v.literal("cancelled"), step: Index }),
  v.object({ is: v.literal("reversed"), step: Index }),
  v.object({ is: v.literal("pruned"), path: v.string(), mode: Index }),
  v.object({ is: v.literal("reported") }),
]);

/** One line of a journal. docs/undo.md says what each means. */
type Entry = v.InferOutput<typeof Entry>;

/** One change to one path. `after` is absent while someone else is still making the change. */
export type Step =
  | { is: "move"; step: number; path: string; to: string }
  | { is: "change"; step: number; path: string; before: Fingerprint; after?: Fingerprint | undefined };

type Stage = "planned" | "begun" | "cancelled" | "reversed" | "reported";

/** An operation's append-only record, and what it adds up to. */
export class Journal {
  readonly steps = new Map<number, Step>();
  /** Each folder that the operation made, with the first step that made it. */
  readonly madeFolders = new Map<string, number>();
  /** Each folder that it removed for being empty, with its mode. */
  readonly prunedFolders = new Map<string, number>();
  /** False if an undo has begun since the last one that ran to its end, or none has. */
  endsInReport = false;
  private readonly stages = new Map<number, Stage>();
  private descriptor: number | undefined;

  constructor(private file: string) {}

  static read(file: string): Journal {
    const journal = new Journal(file);
    // A line that cannot be read was cut short by a kill or a full disk, before what it announces was done.
    for (const line of readFileSync(file, "utf8").split("\n")) {
      if (line) attempt(() => journal.take(v.parse(Entry, JSON.parse(line))));
    }
    return journal;
  }

  stageOf({ step }: Step): Stage {
    return this.stages.get(step) ?? "planned";
  }

  /** The steps that changed something, whether or not they have been undone since. */
  stepsTaken(): Step[] {
    return [...this.steps.values()].filter((step) => !["planned", "cancelled"].includes(this.stageOf(step)));
  }

  /** Announces what is about to be done. Throws if it cannot, and then it must not be done. */
  announce(entries: readonly Entry[]): void {
    this.write(entries);
    for (const entry of entries) this.take(entry);
  }

  /** Notes what was put back. A full disk must not stop that, and putting a file back twice is harmless. */
  note(entry: Entry): void {
    attempt(() => this.write([entry]));
    this.take(entry);
  }

  movedTo(file: string): this {
    this.file = file;
    return this;
  }

  flush(): void {
    fsyncSync(this.open());
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private open(): number {
    this.descriptor ??= openSync(this.file, "a");
    return this.descriptor;
  }

  private write(entries: readonly Entry[]): void {
    // The newline comes first, so that a line cut short never swallows the next.
    writeFileSync(this.open(), entries.map((entry) => `\n${JSON.stringify(entry)}`).join(""));
  }

  private take(entry: Entry): void {
    this.endsInReport = entry.is === "reported";
    if (entry.is === "move" || entry.is === "change") this.steps.set(entry.step, entry);
    else if (entry.is === "pruned") this.prunedFolders.set(entry.path, entry.mode);
    else if (entry.is === "seen") {
      const step = this.steps.get(entry.step);
      if (step?.is === "change") step.after = entry.after;
    } else if (entry.is === "reported") {
      for (const [step, stage] of this.stages) if (stage === "reversed") this.stages.set(step, "reported");
    } else this.stages.set(entry.step, entry.is);
    if (entry.is !== "begun") return;
    for (const folder of entry.folders ?? []) {
      if (!this.madeFolders.has(folder)) this.madeFolders.set(folder, entry.step);
    }
  }
}
