import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Context } from "../context.ts";

/** The folder that `team.worktrees` names: from the project's root, or with `~/` from the home folder. */
export async function worktreesFolderOf({ project, layout }: Context): Promise<string | undefined> {
  const { worktrees } = await project().configSection("team");
  return worktrees && resolve(layout.root, worktrees.replace(/^~(?=$|[/\\])/, homedir));
}
