import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Repository } from "@squad/git";
import { listIncluded } from "@squad/git/internal";

const INCLUDE_LIST = ".worktreeinclude";

/** The ignored files that a `.worktreeinclude` names, from `checkout`, the top of the user's working tree. */
export async function readIncluded(repository: Repository, checkout: string): Promise<string[]> {
  const folders = [...new Set(["", repository.prefix])].filter((folder) =>
    statSync(join(checkout, folder, INCLUDE_LIST), { throwIfNoEntry: false })?.isFile(),
  );
  // Git reads only UTF-8, so it is also handed the decoded patterns.
  const patterns = folders.flatMap((folder) =>
    legacyHookDecode(readFileSync(join(checkout, folder, INCLUDE_LIST)))
      .split(/[\r\n\0]+/)
      .map((line) => line.replace(/(?<!\\)\s+$/, ""))
      .filter((line) => line !== "" && !line.startsWith("#"))
      .map((line) => patternBelow(folder, line)),
  );
  return folders.length > 0 ? listIncluded(repository, checkout, INCLUDE_LIST, patterns) : [];
}

/** A pattern of a list in `folder`, as a list at the top would write it. */
function patternBelow(folder: string, line: string): string {
  const [sign, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
  const isAnchored = pattern.slice(0, -1).includes("/");
  return sign + posix.join("/", folder.replace(/[*?[\\]/g, "\\$&"), isAnchored ? "" : "**", pattern);
}
