import type { WorkActivity } from "../worker.ts";

const PAUSE_MS = 1000;
const LINE_PAUSE_MS = 5000;
const LONGEST_LINE = 300;

/** Passes on what a worker is doing, seldom enough for a log that keeps everything. The latest always gets through. */
export class ActivityReporter {
  #latest: WorkActivity | undefined;
  #timer: NodeJS.Timeout | undefined;
  #tellsItself = false;
  #hasBegun = false;

  constructor(private readonly report: (activity: WorkActivity | null) => void) {}

  readonly onActivity = (activity: WorkActivity | null): void => {
    this.#hasBegun = true;
    if (activity === null) this.report(null);
    else this.#offer(activity, PAUSE_MS);
    this.#tellsItself ||= activity !== null;
  };

  /** A worker that names no activity is shown by what it prints. */
  onLine(line: string): void {
    if (this.#hasBegun && !this.#tellsItself)
      this.#offer({ kind: "message", text: line.slice(0, LONGEST_LINE) }, LINE_PAUSE_MS);
  }

  end(): void {
    clearTimeout(this.#timer);
  }

  #offer(activity: WorkActivity, pause: number): void {
    this.#latest = this.#timer ? activity : undefined;
    if (this.#timer) return;
    this.report(activity);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#latest) this.#offer(this.#latest, pause);
    }, pause);
  }
}
