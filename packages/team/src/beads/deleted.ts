import type { TaskRecord } from "@squad/registry";
import type { Change } from "../change.ts";
import { isClaimed, isFinished } from "../tasks/kinds.ts";

/** The ids in a beads file, now and when it was last read. */
export interface FileIds {
  before: ReadonlySet<string>;
  after: ReadonlySet<string>;
}

/**
 * A missing line is the only sign that a bead was deleted. It may also mean that an older branch is checked out, so the
 * task is hidden and not erased. One that an agent has claimed can still be closed.
 */
export async function hideDeleted(change: Change, { before, after }: FileIds): Promise<void> {
  const { writer } = change;
  const agents = new Set<string | null>(change.agents().map(({ name }) => name));
  const gone = await writer.tasks({ ids: [...before].filter((id) => !after.has(id)) });
  await writer.putTasks(
    gone
      .filter((task) => !isFinished(task))
      .map((task) => ({
        ...task,
        status: isClaimed(task) && agents.has(task.assignee) ? task.status : "tombstone",
        holds: { ...task.holds, deletedAs: task.status },
      })),
  );
}

/** Brings back, as they were, the hidden tasks whose lines have returned. */
export async function restoreReturned({ writer }: Change, { before, after }: FileIds): Promise<void> {
  const returned = await writer.tasks({ ids: [...after].filter((id) => !before.has(id)) });
  await writer.putTasks(
    returned.flatMap((task): TaskRecord[] => {
      const { deletedAs, ...holds } = task.holds ?? {};
      return deletedAs ? [{ ...task, status: task.status === "tombstone" ? deletedAs : task.status, holds }] : [];
    }),
  );
}
