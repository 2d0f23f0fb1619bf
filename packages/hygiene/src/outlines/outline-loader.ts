import type { Outline } from "@squad/formats/internal";
import type { SpecRecord } from "@squad/registry";
import { readScanned } from "../files.ts";
import { visitEach, type Workspace } from "../workspace.ts";
import { ParseQueue } from "./parse-queue.ts";

/** A hash of the code that reads outlines, so that what other code stored is read again. */
declare const OUTLINE_READER_ID: string;

export type OutlinedSpec = SpecRecord & { outline: Outline };

const CACHE = "outlines";
// One of these leads each stored outline. A whole one serves for a brief one too.
const WHOLE = `${OUTLINE_READER_ID}w`;
const BRIEF = `${OUTLINE_READER_ID}b`;

/** Parsing Markdown is the costliest step of all, so each text is parsed once and its outline stored. */
export class OutlineLoader {
  private readonly queue: ParseQueue;

  static async open(workspace: Workspace, brief: boolean): Promise<OutlineLoader> {
    return new OutlineLoader(workspace, await workspace.store.readCache(CACHE), brief);
  }

  private constructor(
    private readonly workspace: Workspace,
    private readonly stored: Map<string, string>,
    private readonly brief: boolean,
  ) {
    this.queue = new ParseQueue({ brief });
  }

  /** Starts on a text that a scan has just read. */
  offer(spec: SpecRecord, bytes: Buffer): void {
    if (!this.storedFor(spec)) this.queue.add(spec.textHash, bytes, this.readerOf(spec));
  }

  async load(specs: SpecRecord[]): Promise<OutlinedSpec[]> {
    const { workspace, queue } = this;
    const stored = specs.map((spec) => this.storedFor(spec));
    const unread = specs.filter((spec, index) => !stored[index] && !queue.has(spec.textHash));
    await visitEach(workspace, "Reading specs", unread, (spec) => this.offer(spec, this.readerOf(spec)()));
    const parsed = await queue.finish(workspace);
    queue.stop();
    if (parsed.size > 0) await this.store(parsed, specs);
    // V8 gives each `{ ...spec, outline }` a shape of its own, which slows every later reading of it.
    return specs.map((spec, index) =>
      Object.assign({ outline: JSON.parse(stored[index] ?? parsed.get(spec.textHash) ?? "") }, spec),
    );
  }

  close(): void {
    this.queue.stop();
  }

  private readerOf(spec: SpecRecord): () => Buffer {
    return (): Buffer => readScanned(this.workspace.root, spec);
  }

  private storedFor({ textHash }: SpecRecord): string | undefined {
    const value = this.stored.get(textHash);
    const serves = value?.startsWith(WHOLE) || (this.brief && value?.startsWith(BRIEF));
    return serves ? value?.slice(WHOLE.length) : undefined;
  }

  private async store(parsed: Map<string, string>, specs: SpecRecord[]): Promise<void> {
    const { store } = this.workspace;
    const records = this.stored.size > 0 ? await store.records() : [];
    const inUse = new Set([...records, ...specs].map((record) => record.textHash));
    await store.writeCache(
      CACHE,
      new Map(Array.from(parsed, ([textHash, outline]) => [textHash, (this.brief ? BRIEF : WHOLE) + outline])),
      [...this.stored.keys()].filter((textHash) => !inUse.has(textHash)),
    );
  }
}
