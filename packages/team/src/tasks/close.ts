import type { AgentRecord, TaskRecord } from "@squad/registry";
import { actAs } from "../agents/agents.ts";
import { Change, findTask } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { endSessionIfDone } from "../sessions.ts";
import { TeamRefusal } from "../team-error.ts";
import { isClaimed } from "./kinds.ts";
import { freeAgent } from "./release.ts";

export interface CloseOptions {
  /** Who closes it. Refused if another agent has claimed the task since. Default: whoever holds it. */
  agent?: string | undefined;
  /** The commit that holds the work. */
  commit?: string | undefined;
}

export function closeTask(options: TeamOptions, id: string, { agent, commit }: CloseOptions): Promise<TaskRecord> {
  async function close(change: Change, closer?: AgentRecord): Promise<TaskRecord> {
    const task = await findTask(change.writer, id);
    if (closer && closer.task !== id) await refuseIfAnothers(change, task, closer.name);
    if (task.status === "closed") return task;
    const holder = change.holderOf(id);
    const assignee = (closer ?? holder)?.name;
    const closed = await change.updateTask(task, {
      status: "closed",
      closedAt: change.now,
      assignee: assignee ?? task.assignee,
      commit: commit ?? null,
    });
    // A run stops a task that is closed, but not one that its own worker closes on finishing.
    const data = { commit: closed.commit, ...(process.env.SQUAD_TASK_ID === id && { byWorker: true }) };
    change.log("task-closed", { task: id, agent: assignee ?? null, data });
    freeAgent(change, holder);
    await endSessionIfDone(change);
    return closed;
  }
  return agent === undefined ? Change.run(options, close) : actAs(options, agent, close);
}

async function refuseIfAnothers(change: Change, task: TaskRecord, name: string): Promise<void> {
  const claims = await change.writer.events({ task: task.id, types: ["task-claimed"] });
  const last = isClaimed(task) ? task.assignee : claims.at(-1)?.agent;
  if (!last || last === name) return;
  const cause = `${name} cannot close ${task.id}: it was claimed by ${last}`;
  throw new TeamRefusal("claim-lost", `${cause}. Keep the work, and tell ${last} where it is.`);
}

/** Makes a closed or claimed task open, and nobody's. */
export function reopenTask(options: TeamOptions, id: string): Promise<TaskRecord> {
  return Change.run(options, async (change) => {
    const task = await findTask(change.writer, id);
    if (task.status === "open") return task;
    const holder = change.holderOf(id);
    change.log(isClaimed(task) ? "task-released" : "task-reopened", { task: id, agent: holder?.name ?? null });
    freeAgent(change, holder);
    return change.updateTask(task, { status: "open", assignee: null, closedAt: null, commit: null });
  });
}
