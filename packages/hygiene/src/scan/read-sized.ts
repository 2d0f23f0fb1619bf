import { closeSync, openSync, readFileSync, readSync } from "node:fs";

const BLOCK_BYTES = 128 * 1024;

let block = Buffer.alloc(0);

/** Reads a file whose size was just seen. Many share one block of memory, since a buffer costs more to make than to fill. */
export function readSized(file: string, size: number): Buffer {
  // One byte more shows whether it has grown.
  if (block.length <= size) block = Buffer.allocUnsafeSlow(Math.max(BLOCK_BYTES, size + 1));
  const descriptor = openSync(file, "r");
  try {
    if (readSync(descriptor, block, 0, size + 1, 0) !== size) return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  const bytes = block.subarray(0, size);
  block = block.subarray(size);
  return bytes;
}
