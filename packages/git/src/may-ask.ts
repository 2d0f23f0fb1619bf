import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";

// Git LFS is mostly set up for all of a user's repositories, and adds a section to those that use it.
const FILTERED_OR_PARTIAL = /^\s*(\[filter\b|\[lfs\b|promisor\b|partialclone\b)/im;

/**
 * Whether git may need a passphrase to get at a file's contents: for a filter, or for the fetch of a partial clone.
 * It reads the settings file, which spares every run a process.
 */
export function mayAskForFiles({ commonDir }: Repository): boolean {
  try {
    return FILTERED_OR_PARTIAL.test(readFileSync(join(commonDir, "config"), "utf8"));
  } catch {
    // Git does without the file, or says itself what is wrong with it.
    return false;
  }
}
