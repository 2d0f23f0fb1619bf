import { decode, readOutline } from "@squad/formats/internal";
import { visitEach, type Workspace } from "../workspace.ts";
import { watchFreeCores } from "./free-cores.ts";
import { ParsingThread } from "./parsing-thread.ts";

// Starting a thread and warming its compiler costs as much as parsing this much.
const BYTES_FOR_EACH_THREAD = 3 * 1024 * 1024;
// With less left, a thread ends sooner alone than if this one has to compile the parser too.
const BYTES_WORTH_HELPING = 96 * 1024 * 1024;
const MOST_THREADS = 3;
const BATCH_BYTES = 256 * 1024;
const MOST_BATCHES_AHEAD = 192;
const MOST_BYTES_HELD = 96 * 1024 * 1024;

interface Job {
  textHash: string;
  size: number;
  read(): Buffer;
}

/** Parses texts on the free cores from the moment that they are added. With few texts or no core free, this one does. */
export class ParseQueue {
  private readonly outlines = new Map<string, string>();
  private readonly added = new Set<string>();
  private readonly jobs: Job[] = [];
  private readonly threads = new Map<ParsingThread, Set<Promise<void>>>();
  private mostThreads: number | undefined;
  private bytesWaiting = 0;
  private bytesAdded = 0;
  private bytesHeld = 0;
  private failure: { error: unknown } | undefined;

  constructor(
    private readonly reading: { brief: boolean },
    private readonly freeCores: () => number = watchFreeCores(),
  ) {}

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
    this.bytesAdded += bytes.length;
    const wanted = Math.floor(this.bytesAdded / BYTES_FOR_EACH_THREAD);
    if (wanted > 0) this.mostThreads ??= Math.min(MOST_THREADS, this.freeCores());
    // With no core free, a thread only adds to the work.
    if (this.mostThreads === 0) {
      this.parseHere({ textHash, read: () => bytes });
      return;
    }
    this.jobs.push({
      textHash,
      size: bytes.length,
      read: this.bytesHeld < MOST_BYTES_HELD ? this.hold(bytes) : reread,
    });
    this.bytesWaiting += bytes.length;
    if (this.threads.size < Math.min(this.mostThreads ?? 0, wanted)) {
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
    if (this.bytesWaiting < this.threads.size * BYTES_WORTH_HELPING) await this.waitForThreads(workspace);
    const jobs = Object.assign(this.take(), { length: this.jobs.length });
    await visitEach(workspace, "Parsing specs", jobs, (job) => this.parseHere(job));
    await this.waitForThreads(workspace);
    if (this.failure) throw this.failure.error;
    return this.outlines;
  }

  stop(): void {
    this.jobs.length = 0;
    for (const thread of this.threads.keys()) thread.stop();
  }

  private parseHere({ textHash, read }: Pick<Job, "textHash" | "read">): void {
    this.outlines.set(textHash, JSON.stringify(readOutline(decode(read()), this.reading)));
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
