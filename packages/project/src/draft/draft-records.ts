import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import type { Context } from "../context.ts";
import { DraftError } from "./draft-error.ts";

const VERSION = 1;

const Record = v.object({
  version: v.literal(VERSION),
  /** The draft's folder or file, and its list. */
  path: v.string(),
  list: v.string(),
  /** The files of it that Squad has written. */
  written: v.array(v.string()),
  /** Rewrites that wait for `apply`: what each file held, and its new bytes in Base64. */
  proposed: v.array(v.object({ path: v.string(), expect: v.string(), content: v.string() })),
});
export type DraftRecord = Omit<v.InferOutput<typeof Record>, "version">;

/** What Squad remembers of a project's drafts until they are committed. */
export class DraftRecords {
  private constructor(
    /** Also holds the drafts that are under way, or that failed. */
    readonly folder: string,
  ) {}

  static async open(context: Context): Promise<DraftRecords> {
    return new DraftRecords(join(await context.sharedFolder(), "drafts"));
  }

  all(): DraftRecord[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => read(join(this.folder, name)));
  }

  get(path: string): DraftRecord | null {
    return existsSync(this.#fileOf(path)) ? read(this.#fileOf(path)) : null;
  }

  put(record: DraftRecord): void {
    mkdirSync(this.folder, { recursive: true });
    writeFileAtomic.sync(this.#fileOf(record.path), `${JSON.stringify({ ...record, version: VERSION })}\n`);
  }

  delete(path: string): void {
    rmSync(this.#fileOf(path), { force: true });
  }

  #fileOf(path: string): string {
    return join(this.folder, `${createHash("sha256").update(path).digest("hex").slice(0, 16)}.json`);
  }
}

function read(file: string): DraftRecord {
  let cause = "is damaged. Delete it: it holds no file of yours.";
  try {
    const found = JSON.parse(readFileSync(file, "utf8"));
    if (found.version > VERSION) cause = `is in version ${found.version} of its format. Upgrade Squad.`;
    return v.parse(Record, found);
  } catch {
    throw new DraftError("draft-unreadable", `${file} ${cause}`);
  }
}
