import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import type { Trash, UndoResult } from "@squad/undo";
import { type Context, once } from "../context.ts";

export interface TrashPart {
  /** Applies plans to this worktree, and keeps what they remove or overwrite. */
  trash(): Promise<Trash>;
  /** Reverses an operation (default: this worktree's latest not yet undone), with the records that went with it. */
  undo(operation?: string): Promise<UndoResult>;
}

/** `locate` finds the shared folder with no word of an interrupted operation, which `undo` is the answer to. */
export function trashPart(context: Context, locate: () => Promise<string>): TrashPart {
  const open = once(async () => {
    const [{ openTrash }, { trashPlace }, { refuseNewerParcel: checkPayload }] = await Promise.all([
      import("@squad/undo"),
      import("./place.ts"),
      import("../finish/parcel-payload.ts"),
    ]);
    const { onWarning, onProgress, signal } = context;
    return openTrash({ ...(await trashPlace(context, await locate())), checkPayload, onWarning, onProgress, signal });
  });
  return {
    trash: () => context.sharedFolder().then(open),
    async undo(operation): Promise<UndoResult> {
      const result = await (await open()).undo(operation);
      if (result.label === "migrate" && !context.project().hasConfig()) removeCache(context);
      const { specs, cleanedRuns } = (result.payload ?? {}) as { specs?: unknown; cleanedRuns?: unknown };
      if (cleanedRuns) return (await import("../finish/clean.ts")).unpackCleanedRuns(context, result, cleanedRuns);
      try {
        if (specs) await (await context.project().specs()).restore(specs);
      } catch (error) {
        // The files are back, which a fault in the config or the registry must not hide.
        context.onWarning?.(`The specs' history could not be put back. ${(error as Error).message}`);
      }
      return result;
    },
  };
}

/** The old tool prefers `.squad/` to `.ai-team/` whenever it exists, so a cache alone must not keep it standing. */
function removeCache({ layout: { cache, squad } }: Context): void {
  if (!existsSync(cache)) return;
  rmSync(cache, { recursive: true });
  if (readdirSync(squad).length === 0) rmdirSync(squad);
}
