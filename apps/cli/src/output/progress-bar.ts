import type { Progress } from "@squad/project";
import type { LiveRegion } from "./live.ts";

const QUIET_MS = 1000;
const REDRAW_MS = 100;
const CELLS = 20;

/** A one-line bar, for a terminal only, that appears once a command has taken a second. */
export class ProgressBar {
  #nextDraw = Date.now() + QUIET_MS;
  #region: LiveRegion | undefined;
  #loading: Promise<unknown> | undefined;

  constructor(private readonly stream: () => NodeJS.WriteStream) {}

  show({ step, done, total }: Progress): void {
    if (Date.now() < this.#nextDraw || !this.stream().isTTY) return;
    // Most commands end before they need the renderer.
    this.#loading ??= import("./live.ts").then(({ LiveRegion }) => {
      this.#region = new LiveRegion(this.stream());
    });
    if (!this.#region) return;
    this.#nextDraw = Date.now() + REDRAW_MS;
    const bar = "█".repeat(Math.round((CELLS * done) / Math.max(total, 1))).padEnd(CELLS, "░");
    this.#region.show([`${step} ${bar} ${done}/${total}`]);
  }

  clear(): void {
    this.#region?.show([]);
  }
}
