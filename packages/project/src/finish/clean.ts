import { constants, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "@squad/errors";
import { makeIgnoredFolder, openBranches } from "@squad/git";
import { projectPath } from "@squad/paths";
import { openWorkspace } from "@squad/run/internal";
import { fingerprint, type UndoResult } from "@squad/undo";
import * as v from "valibot";
import type { Context } from "../context.ts";
import { FinishError } from "./finish-error.ts";
import { payloadOfParcel } from "./parcel-payload.ts";
import type { RunCleanPlan } from "./part.ts";
import { planRunClean, runFolderOf } from "./plan-clean.ts";

// The trash takes only files of the project, and logs lie in git's folder. So a parcel with their copies and a list of
// the branches is put in the project's state folder and trashed from there, before anything is deleted.

const Name = v.pipe(v.string(), v.regex(/^(?!\.\.?$)[^/\\]+$/));
const Contents = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    runs: v.array(
      v.object({
        run: Name,
        logs: v.array(Name),
        branches: v.array(v.object({ name: v.string(), commit: v.pipe(v.string(), v.hexadecimal()) })),
      }),
    ),
  }),
);

export async function cleanRuns(
  context: Context,
  plan: RunCleanPlan,
  { expect = plan.planId }: { expect?: string | undefined },
): Promise<{ operation: string | null }> {
  const { root, state } = context.layout;
  const [repository, { planId, runs }] = await Promise.all([context.repository(), planRunClean(context)]);
  if (planId !== expect || planId !== plan.planId) {
    throw new FinishError(
      "plan-changed",
      `The plan is no longer ${expect}, so nothing was removed. Look at it again: squad team clean`,
    );
  }
  if (!repository) return { operation: null };
  let operation: string | null = null;
  if (runs.some(({ logs, branches }) => logs.length + branches.length > 0)) {
    makeIgnoredFolder(state);
    const parcel = mkdtempSync(join(state, "cleaned-runs-"));
    try {
      for (const { run, logs } of runs) {
        const folder = await runFolderOf(context, run);
        for (const log of logs)
          cpSync(join(folder, log), join(parcel, "logs", run, log), { mode: constants.COPYFILE_FICLONE });
      }
      writeFileSync(join(parcel, "contents.json"), JSON.stringify({ runs }));
      const path = `${projectPath(root, parcel)}`;
      const items = [{ changes: [{ kind: "remove" as const, path, expect: `${fingerprint(root, path)}` }] }];
      const applied = await (await context.project().trash()).apply(
        { label: "team clean", items },
        { payload: payloadOfParcel(basename(parcel)) },
      );
      const [item] = applied.items;
      if (item?.status === "failed") throw new FinishError("plan-changed", `Nothing was removed. ${item.message}`);
      operation = applied.operation;
    } finally {
      rmSync(parcel, { recursive: true, force: true });
    }
  }
  const git = await openBranches(repository);
  for (const { run, worktrees, logs, branches } of runs) {
    const runFolder = await runFolderOf(context, run);
    if (worktrees.length > 0) await (await openWorkspace({ repository, run, runFolder })).recover();
    for (const log of logs) rmSync(join(runFolder, log), { force: true });
    for (const { name, commit } of branches) {
      if ((await git.tipOf(name)) !== commit) continue;
      await git.delete(name).catch((error: unknown) => context.onWarning?.(`${name} is kept: ${messageOf(error)}`));
    }
  }
  return { operation };
}

/** Once `undo` has brought a parcel back: puts its logs and branches where they were. Nothing newer is overwritten. */
export async function unpackCleanedRuns(context: Context, result: UndoResult, name: unknown): Promise<UndoResult> {
  const parcel = join(context.layout.state, v.parse(Name, name));
  const repository = await context.repository();
  if (!repository || !existsSync(join(parcel, "contents.json"))) return result;
  const git = await openBranches(repository);
  const restored: string[] = [];
  for (const { run, logs, branches } of v.parse(Contents, readFileSync(join(parcel, "contents.json"), "utf8")).runs) {
    const folder = await runFolderOf(context, run);
    mkdirSync(folder, { recursive: true });
    for (const log of logs) {
      const file = join(folder, log);
      const newer = existsSync(file) ? readFileSync(file) : Buffer.of();
      const older = readFileSync(join(parcel, "logs", run, log));
      // A run that was resumed since has started its logs afresh.
      if (!newer.subarray(0, older.length).equals(older) || !existsSync(file))
        writeFileSync(file, Buffer.concat([older, newer]));
      restored.push(projectPath(context.layout.root, file) ?? file);
    }
    for (const { name: branch, commit } of branches) {
      const tip = await git.tipOf(branch);
      if (tip === null) await git.move(branch, null, commit);
      if (tip === null || tip === commit) restored.push(branch);
      else context.onWarning?.(`There is a new ${branch}, which stays. The earlier one was at ${commit}.`);
    }
  }
  rmSync(parcel, { recursive: true });
  return { ...result, restored };
}
