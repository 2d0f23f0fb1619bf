import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import type { Report } from "../jobs/messages.ts";

const EVERY_MS = 500;
const MOST_BYTES = 1024 * 1024;

/** Sends a job's log, as it grows, and its agent's activity to the run. What cannot be sent waits for the next try. */
export class Reporter {
  #unsent: Report[] = [];
  #sending = Promise.resolve();
  #offset: number;
  readonly #decoder = new StringDecoder();
  readonly #timer = setInterval(() => this.#flush(), EVERY_MS);

  constructor(
    private readonly logFile: string,
    private readonly send: (reports: Report[]) => Promise<void>,
  ) {
    this.#offset = statSync(logFile, { throwIfNoEntry: false })?.size ?? 0;
  }

  add(report: Report): void {
    this.#unsent.push(report);
  }

  async end(): Promise<void> {
    clearInterval(this.#timer);
    await this.#flush();
  }

  #flush(): Promise<void> {
    this.#sending = this.#sending.then(() => this.#sendAll()).catch(() => {});
    return this.#sending;
  }

  async #sendAll(): Promise<void> {
    for (;;) {
      // While the server is out of reach, the log waits in its file.
      if (this.#unsent.every(({ type }) => type !== "log")) this.#readLog();
      const reports = [...this.#unsent];
      if (reports.length === 0) return;
      await this.send(reports);
      this.#unsent = this.#unsent.slice(reports.length);
    }
  }

  #readLog(): void {
    if (!statSync(this.logFile, { throwIfNoEntry: false })) return;
    const file = openSync(this.logFile, "r");
    try {
      const bytes = Buffer.alloc(Math.max(0, Math.min(fstatSync(file).size - this.#offset, MOST_BYTES)));
      const length = readSync(file, bytes, 0, bytes.length, this.#offset);
      this.#offset += length;
      if (length > 0) this.add({ type: "log", text: this.#decoder.write(bytes.subarray(0, length)) });
    } finally {
      closeSync(file);
    }
  }
}
