import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Repository } from "@squad/git";
import { isRunning, orphansEnded, ownIdentity } from "@squad/processes";
import { openWorkspace, type ScratchCheckout, type Workspace } from "@squad/run/internal";
import * as v from "valibot";
import type { Context } from "../context.ts";
import { worktreesFolderOf } from "../run/worktrees-folder.ts";
import { DraftError } from "./draft-error.ts";
import { type Files, readFiles, replaceFiles } from "./draft-files.ts";

const NAME = /^draft-(\d+-\w+-\w+)-\w+$/;
const VERSION = 1;
const Versioned = v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() }));
const Place = v.pipe(Versioned, v.object({ version: v.number(), folder: v.string(), path: v.string() }));

/** Where one draft is written: a worktree, and a folder in `drafts/` for its prompt and log. */
export interface DraftingPlace extends ScratchCheckout {
  ownFolder: string;
}

/**
 * Gives `use` a worktree of `head`, with `path` holding `files`. If it throws, what `path` holds then is kept in the
 * draft's own folder, under `unfinished/`.
 */
export async function inDraftWorktree<T>(
  context: Context,
  where: { repository: Repository; head: string; draftsFolder: string; path: string; files: Files },
  use: (place: DraftingPlace) => Promise<T>,
): Promise<T> {
  const { repository, head, draftsFolder, path, files } = where;
  const worktreesFolder = await worktreesFolderOf(context);
  const open = (runFolder: string): Promise<Workspace> =>
    openWorkspace({ repository, run: basename(runFolder), runFolder, worktreesFolder, onWarning: context.onWarning });
  mkdirSync(draftsFolder, { recursive: true });
  for (const name of readdirSync(draftsFolder)) {
    const [, owner] = NAME.exec(name) ?? [];
    const left = join(draftsFolder, name);
    if (!owner || isRunning(owner) !== false || !existsSync(join(left, "worktrees"))) continue;
    await orphansEnded();
    keepUnfinished(left);
    await (await open(left)).recover();
    context.onWarning?.(`An earlier draft did not end. What it wrote is in ${left}`);
  }
  const ownFolder = mkdtempSync(join(draftsFolder, `draft-${ownIdentity()}-`));
  const workspace = await open(ownFolder);
  let result: T;
  try {
    result = await workspace.withScratch(head, (checkout) => {
      replaceFiles(checkout.folder, path, files);
      writeFileSync(join(ownFolder, "place.json"), JSON.stringify({ version: VERSION, folder: checkout.folder, path }));
      return use({ ...checkout, ownFolder });
    });
  } catch (error) {
    keepUnfinished(ownFolder);
    throw error;
  } finally {
    await workspace.close();
  }
  rmSync(ownFolder, { recursive: true, force: true });
  return result;
}

function keepUnfinished(ownFolder: string): void {
  const file = join(ownFolder, "place.json");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const stored = v.safeParse(Versioned, text);
  if (stored.success && stored.output.version > VERSION) {
    const message = `${file} is in version ${stored.output.version} of its format. Upgrade Squad.`;
    throw new DraftError("draft-unreadable", message);
  }
  const place = v.safeParse(Place, text);
  if (!place.success) return;
  const { folder, path } = place.output;
  replaceFiles(join(ownFolder, "unfinished"), path, readFiles(folder, path) ?? new Map());
  rmSync(file);
}
