import { open } from "node:fs/promises";
import { stripVTControlCharacters } from "node:util";
import type { LogWindow } from "../protocol.ts";

const WINDOW = 64 * 1024;
const NEWLINE = 10;

/** Where a window begins or ends. With neither, it is the end of the log. */
export interface LogPlace {
  from?: number | undefined;
  to?: number | undefined;
}

/** Reads one window, so the size of the log makes no difference. A log that does not exist yet is empty. */
export async function readLogWindow(file: string, { from, to }: LogPlace): Promise<LogWindow> {
  const handle = await open(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!handle) return { text: "", start: 0, end: 0, size: 0 };
  try {
    const { size } = await handle.stat();
    const last = Math.min(size, from === undefined ? (to ?? size) : from + WINDOW);
    const first = Math.min(last, from ?? Math.max(0, last - WINDOW));
    const { buffer } = await handle.read(Buffer.alloc(last - first), 0, last - first, first);
    // The edge that was not asked for moves to a line's end, unless one line fills the window.
    const skipped = from === undefined && first > 0 ? buffer.subarray(0, -1).indexOf(NEWLINE) + 1 : 0;
    const kept = (from !== undefined && last < size && buffer.lastIndexOf(NEWLINE) + 1) || buffer.length;
    const text = stripVTControlCharacters(buffer.toString("utf8", skipped, kept));
    return { text, start: first + skipped, end: first + kept, size };
  } finally {
    await handle.close();
  }
}
