import type { Repository } from "@squad/git";
import type { SpecStore } from "@squad/registry";
import type { Settings } from "./settings.ts";

export interface SpecProgress {
  /** What is being done, in words for people. */
  step: string;
  done: number;
  total: number;
}

/** What stays the same for as long as a project's specs are open. */
export interface Workspace {
  /** The project root, as a real absolute path. */
  root: string;
  /** The files and folders that the caller named, if any. */
  paths: string[];
  settings: Settings;
  store: SpecStore;
  repository(): Promise<Repository | null>;
  /** Holds the trash and `redirects.json`. */
  sharedFolder(): Promise<string>;
  warn(message: string): void;
  /** Those that were given so far. */
  warnings: ReadonlySet<string>;
  onProgress: ((progress: SpecProgress) => void) | undefined;
  signal: AbortSignal | undefined;
}

const BREATHE_MS = 50;

/** Visits items one by one. Now and then it reports progress and lets the event loop run, so that an abort is heard. */
export async function visitEach<Item>(
  { onProgress, signal }: Workspace,
  step: string,
  items: Iterable<Item> & { length: number },
  visit: (item: Item) => void | Promise<void>,
): Promise<void> {
  let done = 0;
  let breatheAt = Date.now() + BREATHE_MS;
  signal?.throwIfAborted();
  for (const item of items) {
    const pending = visit(item);
    if (pending) await pending;
    if (++done % 16 !== 0 || Date.now() < breatheAt) continue;
    onProgress?.({ step, done, total: items.length });
    await new Promise(setImmediate);
    signal?.throwIfAborted();
    breatheAt = Date.now() + BREATHE_MS;
  }
  if (done > 0) onProgress?.({ step, done, total: items.length });
}
