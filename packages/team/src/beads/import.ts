import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { hostname } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { filesInTask } from "@squad/formats/internal";
import {
  type Bead,
  type BeadsFile,
  compareTimes,
  readBeads,
  type TaskDetails,
  type TaskRecord,
  type TeamReader,
} from "@squad/registry";
import { Change } from "../change.ts";
import { isListTask } from "../files/project-files.ts";
import type { TeamOptions } from "../options.ts";
import { endSessionIfDone } from "../sessions.ts";
import { isClaimed } from "../tasks/kinds.ts";
import { freeAgent } from "../tasks/release.ts";
import { filesInProse, newTask, proseOf } from "../tasks/task.ts";
import { edgesOf, taskOf, type WholeTask } from "./bead-fields.ts";
import { hideDeleted, restoreReturned } from "./deleted.ts";
import { OTHER_LINES, readOtherLines, readWholeTasks } from "./export.ts";
import { changesWin, laterWins } from "./merge.ts";

const STAMP_FORMAT = 2;

export interface ImportResult {
  added: number;
  updated: number;
  unchanged: number;
}

export async function importBeads(options: TeamOptions, file: string): Promise<ImportResult> {
  const beads = await readIncoming(options, file);
  return Change.run(options, (change) => takeIn(change, beads, { tracking: false }));
}

/** Gives a function that imports the project's beads file if it has changed, which costs next to nothing if not. */
export function beadsSync(options: TeamOptions): () => Promise<void> {
  const { beadsFile: file, store } = options;
  // Each machine and clone that shares a store has a file of its own.
  const clone = createHash("sha256").update(`${hostname()}\0${file}`).digest("hex").slice(0, 16);
  const [setting, idsSetting] = [`beads-stamp-${clone}`, `beads-ids-${clone}`];
  let seen: string | null = null;
  return async () => {
    const stats = file && statSync(file, { throwIfNoEntry: false, bigint: true });
    if (!stats) return;
    const stamp = [STAMP_FORMAT, stats.size, stats.mtimeNs, stats.ctimeNs, stats.ino].join(":");
    if (stamp === seen) return;
    if (stamp !== (await store.read((reader) => reader.setting(setting)))) {
      const beads = await readIncoming(options, file);
      await Change.run(options, async (change) => {
        const { writer } = change;
        const [lastStamp, lastIds] = [await writer.setting(setting), await writer.setting(idsSetting)];
        if (stamp === lastStamp) return;
        const before: string[] = lastIds ? JSON.parse(lastIds) : lastStamp ? await trackedIds(writer) : [];
        const ids = { before: new Set(before), after: new Set(beads.issues.map(({ id }) => id)) };
        await restoreReturned(change, ids);
        await hideDeleted(change, ids);
        await takeIn(change, beads, { tracking: true });
        await writer.putSetting(setting, stamp);
        await writer.putSetting(idsSetting, JSON.stringify([...ids.after]));
      });
    }
    seen = stamp;
  };
}

/** For a stamp of format 1, which has no list of ids beside it. */
async function trackedIds(reader: TeamReader): Promise<string[]> {
  return (await reader.details()).flatMap(({ id, tracked }) => (tracked ? [id] : []));
}

interface Incoming extends BeadsFile {
  filesOf(bead: Bead): string[];
}

async function readIncoming({ store }: TeamOptions, file: string): Promise<Incoming> {
  const beads = await readBeads(file);
  // A first import parses every bead's text, which is better done before the lock is taken. Later ones parse few.
  const isFirst = (await store.read((reader) => reader.lastPosition())) === 0;
  const parsed = new Map(isFirst ? beads.issues.map((bead) => [bead, filesInBead(bead)]) : []);
  return { ...beads, filesOf: (bead) => parsed.get(bead) ?? filesInBead(bead) };
}

function filesInBead(bead: Bead): string[] {
  const description = bead.description ?? "";
  const isBox = isListTask({ id: bead.id, spec: bead.spec_id || null });
  return isBox ? filesInTask(description) : filesInProse(proseOf(description, bead));
}

async function takeIn(change: Change, beads: Incoming, { tracking }: { tracking: boolean }): Promise<ImportResult> {
  const { writer, now } = change;
  const ids = beads.issues.map(({ id }) => id);
  const known = new Map((await readWholeTasks(writer, ids)).map((whole) => [whole.task.id, whole]));
  let position = await writer.lastPosition();
  const changed: WholeTask[] = [];
  const onlySeen: TaskDetails[] = [];
  for (const incoming of beads.issues) {
    const stored = known.get(incoming.id);
    const last = stored?.details.tracked ?? null;
    const tracked = tracking && compareTimes(incoming.updated_at, last?.updated_at) >= 0 ? incoming : last;
    const bead = stored ? (tracking ? changesWin : laterWins)(stored, incoming) : incoming;
    if (bead) {
      const base = stored?.task ?? newTask(bead.id, bead.title, ++position, now);
      changed.push(wholeTaskOf(bead, { ...base, textFiles: beads.filesOf(bead) }, tracked));
    } else if (stored && !isDeepStrictEqual(tracked, last)) onlySeen.push({ ...stored.details, tracked });
  }
  await writer.putTasks(changed.map(({ task }) => task));
  await writer.putDetails([...changed.map(({ details }) => details), ...onlySeen]);
  await writer.removeDependencies(changed.flatMap(({ task }) => known.get(task.id)?.edges ?? []));
  await writer.addDependencies(changed.flatMap(({ edges }) => edges));
  await keepOtherLines(change, beads.others);

  for (const { task } of changed) followUp(change, task, known.get(task.id)?.task);
  const updated = changed.filter(({ task }) => known.has(task.id)).length;
  const result = { added: changed.length - updated, updated, unchanged: ids.length - changed.length };
  if (changed.length > 0) change.log("tasks-imported", { data: result });
  await endSessionIfDone(change);
  return result;
}

function wholeTaskOf(bead: Bead, base: TaskRecord, tracked: Bead | null): WholeTask {
  const details = { id: bead.id, description: bead.description ?? "", source: bead, tracked };
  return { task: taskOf(bead, base), details, edges: edgesOf(bead) };
}

/** Keeps the agents and the log in step with what was done in the other tracker. */
function followUp(change: Change, task: TaskRecord, before: TaskRecord | undefined): void {
  if (!before) {
    if (change.openSession && task.createdAt >= change.openSession.startedAt)
      change.log("task-created", { task: task.id });
    return;
  }
  const holder = isClaimed(before) ? change.holderOf(task.id) : undefined;
  if (!isClaimed(task) || task.assignee !== holder?.name) freeAgent(change, holder);
  if ((task.status === "closed") === (before.status === "closed")) return;
  if (task.status === "closed") change.log("task-closed", { task: task.id, agent: holder?.name ?? null });
  else if (task.status !== "tombstone") change.log("task-reopened", { task: task.id });
}

async function keepOtherLines({ writer }: Change, lines: Record<string, unknown>[]): Promise<void> {
  if (lines.length === 0) return;
  const keyOf = (line: Record<string, unknown>): string =>
    "_schema" in line ? "header" : JSON.stringify("key" in line ? [line._type, line.key] : line);
  const all = new Map([...(await readOtherLines(writer)), ...lines].map((line) => [keyOf(line), line]));
  await writer.putSetting(OTHER_LINES, JSON.stringify([...all.values()]));
}
