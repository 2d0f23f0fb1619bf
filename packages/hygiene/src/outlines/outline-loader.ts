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

  /** Whether other threads are parsing, which leaves this one time for other work. */
  get isBusy(): boolean {
    return this.queue.hasThreads;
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
    // Storing takes a while too, which the other threads can use.
    const early = queue.soFar();
    if (early.size > 0) await this.store([...early]);
    const parsed = await queue.finish(workspace);
    queue.stop();
    if (parsed.size > 0) {
      await this.store(
        [...parsed].filter(([textHash]) => !early.has(textHash)),
        await this.unused(specs),
      );
    }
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

  private store(parsed: [string, string][], drop: string[] = []): Promise<void> {
    const lead = this.brief ? BRIEF : WHOLE;
    const values = new Map(parsed.map(([textHash, outline]) => [textHash, lead + outline]));
    return this.workspace.store.writeCache(CACHE, values, drop);
  }

  /** The stored texts that no spec has any more. */
  private async unused(specs: SpecRecord[]): Promise<string[]> {
    if (this.stored.size === 0) return [];
    const inUse = new Set([...(await this.workspace.store.records()), ...specs].map((record) => record.textHash));
    return [...this.stored.keys()].filter((textHash) => !inUse.has(textHash));
  }
}
