import { Worker } from "node:worker_threads";

declare const OUTLINE_WORKER_SOURCE: string;

/** Reads outlines on another core. It answers in the order that it was asked. */
export class ParsingThread {
  private readonly worker: Worker;
  private readonly waiting: { resolve(outlines: string[]): void; reject(error: Error): void }[] = [];

  constructor(reading: { brief: boolean }) {
    this.worker = new Worker(OUTLINE_WORKER_SOURCE, {
      eval: true,
      execArgv: [],
      workerData: reading,
      resourceLimits: { maxYoungGenerationSizeMb: 48 },
    });
    this.worker.on("message", (outlines: string[]) => this.waiting.shift()?.resolve(outlines));
    this.worker.on("error", (error: Error) => {
      for (const { reject } of this.waiting.splice(0)) reject(error);
    });
  }

  /** Each text's outline, as JSON. */
  parse(texts: Buffer[]): Promise<string[]> {
    // One block that changes hands costs far less than a copy of each text.
    const lengths = texts.map(({ length }) => length);
    const bytes = Buffer.allocUnsafeSlow(lengths.reduce((sum, length) => sum + length, 0));
    texts.reduce((at, text) => at + text.copy(bytes, at), 0);
    this.worker.postMessage({ bytes: bytes.buffer, lengths }, [bytes.buffer]);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  stop(): void {
    void this.worker.terminate();
  }
}
