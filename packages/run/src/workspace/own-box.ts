import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Difference } from "@squad/git/internal";
import type { Checkout } from "./checkout.ts";
import { toTop } from "./context.ts";
import { readPlain } from "./disk.ts";
import type { FileReader, SaveOptions } from "./workspace.ts";

/** Takes back a worker's tick of its own box, in the files and the index. Says whether there was one. */
export async function untickOwnBox(
  { context, worktree, top }: Checkout,
  base: string,
  differences: readonly Difference[],
  ownBox: SaveOptions["ownBox"],
): Promise<boolean> {
  if (!ownBox || differences.length === 0) return false;
  const changed = new Map(differences.map(({ path, before }) => [path, before]));
  const earlier = new Map<string, Buffer>();
  const wanted = new Set<string>();
  const isChanged = (file: string): boolean => changed.has(toTop(context, file));
  const after: FileReader = (file) => readPlain(top, toTop(context, file));
  const before: FileReader = (file) => {
    const path = toTop(context, file);
    if (!changed.has(path)) return after(file);
    if (changed.get(path)?.startsWith("100") && !earlier.has(path)) wanted.add(path);
    return earlier.get(path) ?? null;
  };
  // Readers cannot wait for git, so each round fetches the earlier versions that the one before asked for.
  let edits = ownBox(before, after, isChanged);
  while (wanted.size > 0) {
    for (const path of wanted) earlier.set(path, await worktree.readFile(base, path));
    wanted.clear();
    edits = ownBox(before, after, isChanged);
  }
  const due = edits.filter(({ path, bytes }) => isChanged(path) && after(path)?.equals(bytes) === false);
  for (const { path, bytes } of due) writeFileSync(join(top, toTop(context, path)), bytes);
  await worktree.stage(due.map(({ path }) => toTop(context, path)));
  return due.length > 0;
}
