import { existsSync } from "node:fs";
import { join } from "node:path";
import { formerFolders } from "@squad/git/internal";
import type { TrashOptions } from "@squad/undo";
import type { Context } from "../context.ts";

export async function trashPlace({ layout, repository: find }: Context, shared: string): Promise<TrashOptions> {
  const repository = await find();
  const formerRoots = repository ? formerFolders(repository) : [];
  return { root: layout.root, folder: join(shared, "trash"), formerRoots };
}

export async function warnIfInterrupted(context: Context, shared: string): Promise<void> {
  if (!existsSync(join(shared, "trash"))) return;
  const { describeInterrupted } = await import("@squad/undo/internal");
  const warning = describeInterrupted(await trashPlace(context, shared));
  if (warning) context.onWarning?.(warning);
}
