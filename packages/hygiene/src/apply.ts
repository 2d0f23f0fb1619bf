import { existsSync } from "node:fs";
import { join } from "node:path";
import { formerFolders } from "@squad/git/internal";
import type { ScanEvent, SpecMove, SpecRecord } from "@squad/registry";
import { openTrash, planId, type UndoResult } from "@squad/undo";
import { HygieneError } from "./hygiene-error.ts";
import type { FailedFile, SpecPlan, Steps } from "./plan.ts";
import { addRedirects } from "./references/redirects.ts";
import { allRoots, findRoots, within } from "./scan/roots.ts";
import type { Workspace } from "./workspace.ts";

/** A plan lists its files under `remove` or `move`, or if it does neither, under `mend`. */
type ListedPlan = SpecPlan & { remove?: { path: string }[]; move?: { path: string }[]; mend?: { path: string }[] };

/** Stored in the trash with an operation: the registry as it was, for the specs that left their paths. */
interface Payload {
  records: SpecRecord[];
  events: ScanEvent[];
  moves: SpecMove[];
  /** Specs that the operation moved. */
  moved: SpecMove[];
}

export async function applyPlan<P extends ListedPlan>(
  workspace: Workspace,
  plan: P,
  expect: string | undefined,
): Promise<P> {
  const { root, store, onProgress, signal, warn } = workspace;
  const list = plan?.move ? "move" : plan?.remove ? "remove" : "mend";
  const { label, items, rows, redirects } = chosenSteps(plan, plan?.[list] ?? []);
  const leaves = within(list === "mend" ? [] : rows.flat());
  const leaving = redirects.filter(({ from }) => leaves(from));
  const isMoved = within(
    items.flatMap(({ changes }) => changes.flatMap(({ kind, path }) => (kind === "move" ? path : []))),
  );
  const records = await store.records();
  const payload: Payload = {
    records: records.filter(({ path }) => leaves(path)),
    events: (await store.events()).filter(({ path }) => leaves(path)),
    moves: (await store.moves()).filter(({ to }) => leaves(to)),
    moved: leaving.filter(({ from }) => isMoved(from)),
  };
  const roots = findRoots(workspace);
  const folder = await workspace.sharedFolder();
  const trash = openTrash({ root, folder: join(folder, "trash"), onWarning: warn, onProgress, signal });
  // A task may still name a copy by a path that it had before: the registry forgets that with the copy's row.
  const destinations = new Map(leaving.map(({ from, to }) => [from, to]));
  const earlier = payload.moves.flatMap(({ from, to }) => (destinations.has(to) ? { from, to } : []));
  const result = await trash.apply(
    { label, items },
    {
      expect,
      payload: { specs: payload },
      pruneEmptyFolders: list === "remove" || label === "tidy",
      keepFolders: allRoots(roots),
      ...(leaving.length > 0 && { underLock: async () => addRedirects(folder, [...earlier, ...leaving]) }),
    },
  );

  const isGone = (path: string): boolean => !existsSync(join(root, path));
  const failed = result.items.flatMap((item, index): FailedFile[] => {
    const paths = rows[index] ?? [];
    // Someone else has removed it already, which is what was asked for.
    if (item.status === "done" || (list === "remove" && paths.every(isGone))) return [];
    return paths.map((path) => ({ path, reason: item.reason, message: item.message }));
  });
  const unmoved = new Set(failed.map(({ path }) => path));
  const isCovered = within(roots.covered);
  const move = payload.moved.filter(({ from }) => isGone(from));
  const purge = records.filter(
    ({ path, missingAt }) => (leaves(path) || (missingAt !== null && isCovered(path))) && isGone(path),
  );
  await store.update({ move, purge: purge.map(({ path }) => path) }).catch((error: Error) => {
    // The files have changed, and the caller must learn the operation's id. The next scan catches up.
    warn(`The registry could not be brought up to date: ${error.message}`);
  });
  const done = plan[list]?.filter(({ path }) => !unmoved.has(path));
  const changed = new Set(
    items.flatMap(({ changes }, index) =>
      result.items[index]?.status === "done" ? changes.map(({ path }) => path) : [],
    ),
  );
  const mend = plan.mend?.filter(({ path }) => changed.has(path));
  return { ...plan, [list]: done, ...(mend && { mend }), applied: true, operation: result.operation, failed };
}

/** A caller may take rows out of a plan. What belongs with such a row is then left alone as well. */
function chosenSteps(plan: SpecPlan, listed: { path: string }[]): Steps {
  const steps = plan?.steps as Steps | undefined;
  if (!Array.isArray(steps?.items) || planId({ label: steps.label, items: steps.items }) !== plan.planId) {
    throw new HygieneError(
      "unknown-plan",
      "This is not a plan. Apply what a method such as planTidy or planCleanup gave.",
    );
  }
  const paths = new Set(listed.map(({ path }) => path));
  const isChosen = (_: unknown, index: number): boolean => steps.rows[index]?.every((path) => paths.has(path)) ?? false;
  return { ...steps, items: steps.items.filter(isChosen), rows: steps.rows.filter(isChosen) };
}

/** The logs and branches of cleaned runs come back only through the project. */
function checkPayload(payload: unknown): void {
  if ((payload as { cleanedRuns?: unknown } | null)?.cleanedRuns)
    throw new HygieneError("bad-option", "That operation cleaned runs, which are not specs. To undo it: squad undo");
}

export async function undoOperation(workspace: Workspace, operation: string | undefined): Promise<UndoResult> {
  const { root, warn, onProgress, signal } = workspace;
  const folder = join(await workspace.sharedFolder(), "trash");
  const repository = await workspace.repository();
  const formerRoots = repository ? formerFolders(repository) : [];
  const result = await openTrash({ root, folder, formerRoots, checkPayload, onWarning: warn, onProgress, signal }).undo(
    operation,
  );
  const { specs } = (result.payload ?? {}) as { specs?: unknown };
  if (specs) {
    // The files are back, which a fault in the registry must not hide.
    await restoreRecords(workspace, specs).catch((error: Error) =>
      warn(`The specs' history could not be put back. ${error.message}`),
    );
  }
  return result;
}

/** Gives the specs that an undo brought back their history again. */
export async function restoreRecords({ root, store }: Workspace, stored: unknown): Promise<void> {
  const { records, events, moves, moved } = stored as Payload;
  const isBack = (path: string): boolean => existsSync(join(root, path));
  await store.update({
    move: [
      ...moved.flatMap(({ from, to }) => (isBack(from) && !isBack(to) ? { from: to, to: from } : [])),
      ...moves.filter(({ from, to }) => isBack(to) && !isBack(from)),
    ],
    put: records.filter(({ path }) => isBack(path)),
    events,
  });
}
