import { setTimeout as sleep } from "node:timers/promises";
import type { Block } from "../../output/blocks.ts";
import { LiveRegion } from "../../output/live.ts";

const ENTER = "\x1b[?1049h\x1b[?25l\x1b[H";
const LEAVE = "\x1b[?25h\x1b[?1049l";
const STOPS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Shows a view on the terminal's second screen until Ctrl-C. */
export async function showLive(interval: number, view: () => Promise<Block[]>): Promise<void> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const region = new LiveRegion(process.stdout);
  for (const signal of STOPS) process.on(signal, stop);
  process.stdout.write(ENTER);
  try {
    while (!stopping.signal.aborted) {
      region.show(await view());
      await sleep(interval, undefined, { signal: stopping.signal }).catch(() => {});
    }
  } finally {
    region.end();
    process.stdout.write(LEAVE);
    for (const signal of STOPS) process.off(signal, stop);
  }
}
