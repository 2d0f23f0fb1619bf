import { join } from "node:path";
import { readIgnoreRules } from "@squad/git";
import type { Difference } from "@squad/git/internal";
import { someOf } from "../state/views.ts";
import type { Checkout } from "./checkout.ts";
import { toProject } from "./context.ts";
import type { TaskCopies } from "./copies.ts";
import { outwardTarget, statOf } from "./disk.ts";

/** More than these are the work of a package manager or a build, and not an edit. */
const MOST_EDITS_BY_HAND = 5;

/** Paths from the top of the working tree. */
interface Remarkable {
  differences: readonly Difference[];
  links: readonly string[];
  /** Declared files that git ignores. */
  ignored: readonly string[];
  uncopied: readonly string[];
  /** Files that install made and the worker edited. */
  edited: readonly string[];
  /** The same for setup's, if git does not ignore them. */
  generated: readonly string[];
}

/** What a person must know of a save, as the task's branch does not show it. */
export async function notesOnSave(checkout: Checkout, copies: TaskCopies, found: Remarkable): Promise<string[]> {
  const { context, top } = checkout;
  const { links, ignored, uncopied, edited, generated } = found;
  const named = (paths: readonly string[]): string => someOf(paths.map((path) => toProject(context, path)));
  const notes = links.map(
    (path) =>
      `The link ${named([path])} is not committed, as it leads out of the worktree, to ${outwardTarget(top, path)}.`,
  );
  if (ignored.length > 0)
    notes.push(`Git ignores ${named(ignored)}, so no branch has it. There is a copy in ${copies.folder}`);
  notes.push(...copies.describeUncopied(uncopied));
  if (edited.length > 0 && edited.length <= MOST_EDITS_BY_HAND)
    notes.push(`Install made ${named(edited)}, so the worker's change to it is on no branch. Look in ${copies.folder}`);
  if (generated.length > 0)
    notes.push(
      `Setup made ${named(generated)}, so the worker's change to it is on no branch. Look in ${copies.folder}`,
    );
  const endangered = await ignoredInCheckout(checkout, found.differences);
  if (endangered.length > 0) {
    notes.push(
      `The work adds ${named(endangered)}, which your checkout has and ignores. Git's merge overwrites that without asking, so move yours first.`,
    );
  }
  return notes;
}

async function ignoredInCheckout({ context }: Checkout, differences: readonly Difference[]): Promise<string[]> {
  const { checkout, options } = context;
  const added = differences.filter(({ path, before }) => before === null && statOf(join(checkout, path)));
  const top = { ...options.repository, folder: checkout, prefix: "" };
  // Git refuses to judge a path behind a link, which is no reason to fail a save.
  const rules = await readIgnoreRules(
    top,
    added.map(({ path }) => path),
  ).catch(() => new Map<string, unknown>());
  return [...rules.keys()];
}
