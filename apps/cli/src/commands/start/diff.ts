import { findRepository } from "@squad/git";
import { readUncommittedDiff } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import type { Project } from "@squad/project";
import { count } from "@squad/words";
import { UsageError } from "../../errors.ts";
import type { Block } from "../../output/blocks.ts";
import { patchLines } from "../../output/patch.ts";
import { wrapLine } from "../../output/wrap.ts";

const MOST_DIFF_LINES = 2000;

export async function uncommitted({ root }: Project, path: string): Promise<Block[]> {
  const repository = await findRepository(root);
  if (!repository) throw new UsageError(`/diff needs git, and ${root} is in no repository.`);
  const patch = await readUncommittedDiff(repository, path ? [path] : []);
  if (!patch) return [`Nothing${path && ` in ${path}`} has changed since the last commit.`];
  const lines = patchLines(createMasker({ environment: process.env }).mask(patch));
  const hidden = lines.length - MOST_DIFF_LINES;
  const more = hidden > 0 ? [`… ${count(hidden, "more line")}. For one file or folder: /diff <path>`] : [];
  return [...lines.slice(0, MOST_DIFF_LINES).flatMap((line) => wrapLine([line], Infinity)), ...more];
}
