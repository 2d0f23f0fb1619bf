import { availableParallelism } from "node:os";
import { decode, readOutline } from "@squad/formats/internal";
import { visitEach, type Workspace } from "../workspace.ts";
import { ParsingThread } from "./parsing-thread.ts";

// Starting a thread and warming its compiler costs as much as parsing this much.
const BYTES_FOR_EACH_THREAD = 3 * 1024 * 1024;
const MOST_THREADS = 3;
const BATCH_BYTES = 256 * 1024;
const MOST_BATCHES_AHEAD = 192;
const SPARE_CORE = 0.3;
const MOST_BYTES_HELD = 96 * 1024 * 1024;

interface Job {
  textHash: string;
  size: number;
  read(): Buffer;
}

/** Parses texts on the other cores from the moment that they are added, and on this one too once `finish` is called. */
export class ParseQueue {
  private readonly outlines = new Map<string, string>();
  private readonly added = new Set<string>();
  private readonly jobs: Job[] = [];
  private readonly threads = new Map<ParsingThread, Set<Promise<void>>>();
  private readonly mostThreads = Math.min(MOST_THREADS, availableParallelism() - 1);
  private readonly began = { usage: process.cpuUsage(), time: performance.now() };
  private bytesWaiting = 0;
  private bytesAdded = 0;
  private bytesHeld = 0;
  private failure: { error: unknown } | undefined;

  constructor(private readonly reading: { brief: boolean }) {}

  get hasThreads(): boolean {
    return this.threads.size > 0;
  }

  has(textHash: string): boolean {
    return this.added.has(textHash);
  }

  /** Past a limit the bytes are let go, and `reread` fetches them when their turn comes. */
  add(textHash: string, bytes: Buffer, reread: () => Buffer): void {
    if (this.added.has(textHash)) return;
    this.added.add(textHash);
    this.jobs.push({
      textHash,
      size: bytes.length,
      read: this.bytesHeld < MOST_BYTES_HELD ? this.hold(bytes) : reread,
    });
    this.bytesAdded += bytes.length;
    this.bytesWaiting += bytes.length;
    if (this.threads.size < Math.min(this.mostThreads, Math.floor(this.bytesAdded / BYTES_FOR_EACH_THREAD))) {
      this.threads.set(new ParsingThread(this.reading), new Set());
    }
    if (this.bytesWaiting >= BATCH_BYTES) this.handOut();
  }

  /** The outlines that the other threads have made so far. They go on with the rest. */
  soFar(): Map<string, string> {
    this.handOut();
    return new Map(this.outlines);
  }

  /** Every added text's outline, as JSON by its hash. */
  async finish(workspace: Workspace): Promise<Map<string, string>> {
    this.handOut();
    // To help, this thread must first compile the parser too. That is not worth it past half way, or with no core free.
    if (this.outlines.size > this.added.size / 2 || this.coresInUse() < this.threads.size + SPARE_CORE)
      await this.waitForThreads(workspace);
    await visitEach(workspace, "Parsing specs", Object.assign(this.take(), { length: this.jobs.length }), (job) => {
      this.outlines.set(job.textHash, JSON.stringify(readOutline(decode(job.read()), this.reading)));
    });
    await this.waitForThreads(workspace);
    if (this.failure) throw this.failure.error;
    return this.outlines;
  }

  stop(): void {
    this.jobs.length = 0;
    for (const thread of this.threads.keys()) thread.stop();
  }

  private coresInUse(): number {
    const { user, system } = process.cpuUsage(this.began.usage);
    return (user + system) / 1000 / (performance.now() - this.began.time);
  }

  private async waitForThreads({ onProgress, signal }: Workspace): Promise<void> {
    for (;;) {
      const underWay = [...this.threads.values()].flatMap((batches) => [...batches].slice(0, 1));
      if (underWay.length === 0) return;
      await Promise.race(underWay);
      onProgress?.({ step: "Parsing specs", done: this.outlines.size, total: this.added.size });
      signal?.throwIfAborted();
    }
  }

  private hold(bytes: Buffer): () => Buffer {
    this.bytesHeld += bytes.length;
    return (): Buffer => {
      this.bytesHeld -= bytes.length;
      return bytes;
    };
  }

  private *take(): Generator<Job> {
    for (let job = this.jobs.pop(); job && !this.failure; job = this.jobs.pop()) {
      this.bytesWaiting -= job.size;
      yield job;
    }
  }

  /**
   * Work is handed out only when this thread pauses, so the others get plenty. None gets more than is left waiting, so
   * that all end at about the same time.
   */
  private handOut(): void {
    for (const [thread, batches] of this.threads) {
      while (batches.size < Math.min(MOST_BATCHES_AHEAD, this.bytesWaiting / BATCH_BYTES) && !this.failure) {
        const batch: Promise<void> = this.parseBatch(thread)
          .catch((error: unknown) => {
            this.failure ??= { error };
          })
          .then(() => {
            batches.delete(batch);
            this.handOut();
          });
        batches.add(batch);
      }
    }
  }

  private async parseBatch(thread: ParsingThread): Promise<void> {
    const texts = new Map<string, Buffer>();
    let size = 0;
    for (const { textHash, read } of this.take()) {
      const bytes = read();
      texts.set(textHash, bytes);
      size += bytes.length;
      if (size >= BATCH_BYTES) break;
    }
    const hashes = [...texts.keys()];
    const outlines = await thread.parse([...texts.values()]);
    for (const [index, outline] of outlines.entries()) this.outlines.set(hashes[index] as string, outline);
  }
}
