import { readResult, storeResult } from "../cache.ts";
import { sha256 } from "../files.ts";
import type { Survey } from "../survey.ts";
import type { Reference } from "./read-references.ts";

declare const OUTLINE_READER_ID: string;

const CACHE = "references-1";

/** A file's path, its state when it was read, and what it pointed at. */
type Entry = [string, string, [string, Reference["kind"]][]];

/** What each file pointed at last time, so that only edited files are read again. */
export class ReferenceMemory {
  private readonly entries: Entry[] = [];
  private hasNews = false;

  /** `context` is all that decides where a path leads. When it changes, every file is read again. */
  static async open(survey: Survey, context: unknown): Promise<ReferenceMemory> {
    const key = sha256(OUTLINE_READER_ID + JSON.stringify(context));
    const stored = (await readResult<Entry[]>(survey.workspace.store, CACHE, key)) ?? [];
    return new ReferenceMemory(survey, key, new Map(stored.map((entry) => [entry[0], entry])));
  }

  private constructor(
    private readonly survey: Survey,
    private readonly key: string,
    private readonly stored: Map<string, Entry>,
  ) {}

  /** `read` gives null for a file that cannot be read, which is then not remembered. */
  referencesOf(from: string, mentions: boolean, read: () => Reference[] | null): Reference[] {
    const stamp = this.stampOf(from);
    const state = `${Number(mentions)}${stamp}`;
    const known = this.stored.get(from);
    if (known?.[1] === state) {
      this.entries.push(known);
      return known[2].map(([to, kind]) => ({ from, to, kind }));
    }
    const found = read();
    if (found && stamp) {
      this.entries.push([from, state, found.map(({ to, kind }) => [to, kind])]);
      this.hasNews = true;
    }
    return found ?? [];
  }

  async save(): Promise<void> {
    if (this.hasNews) await storeResult(this.survey.workspace.store, CACHE, this.key, this.entries);
  }

  private stampOf(path: string): string {
    const spec = this.survey.spec(path);
    if (spec) return spec.stamp;
    try {
      return this.survey.world.inspect(path)?.content?.stamp ?? "";
    } catch {
      // Reading it will say what is wrong.
      return "";
    }
  }
}
