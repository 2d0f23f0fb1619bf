import type { AgentRecord, TaskRecord } from "@squad/registry";
import type { Change } from "../change.ts";
import { isClaimed } from "./kinds.ts";

/**
 * Takes its task from an agent. A dead one stays dead; any other is `idle`, unless it has stopped. The task is left as
 * it is: one that stays in progress keeps its files, and nobody else can claim it.
 */
export function freeAgent(change: Change, agent: AgentRecord | undefined): void {
  if (!agent) return;
  const state = agent.state === "dead" || agent.state === "stopped" ? agent.state : "idle";
  change.updateAgent(agent, { state, task: null, revivesTo: null });
}

/** Makes a claimed task open again, for anyone to claim, whether or not an agent still holds it. */
export async function releaseTask(change: Change, task: TaskRecord): Promise<void> {
  const holder = change.holderOf(task.id);
  if (isClaimed(task)) {
    await change.updateTask(task, { status: "open", assignee: null });
    change.log("task-released", { task: task.id, agent: holder?.name ?? task.assignee });
  }
  freeAgent(change, holder);
}

export async function releaseTaskOf(change: Change, agent: AgentRecord): Promise<void> {
  const [task] = await change.writer.tasks({ ids: agent.task ? [agent.task] : [] });
  if (task) await releaseTask(change, task);
  else freeAgent(change, agent);
}
