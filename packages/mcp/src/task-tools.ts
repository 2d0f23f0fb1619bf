import { type Team, TeamError } from "@squad/team";
import * as v from "valibot";
import { page } from "./bounds.ts";
import { line, PAGING, READS, type Tool, tool, writes } from "./tool.ts";

const agent = line("Your name on the team. Keep it for every call, and share it with no other running agent.");
const id = line("The task's id.");

const listTasks = tool({
  name: "list_tasks",
  title: "List tasks",
  description:
    "List the project's tasks, its beads among them. Closed ones are left out unless you ask for that status. Set " +
    "`ready` for those that can start now, most urgent first (priority 0 is the highest).",
  annotations: READS,
  input: {
    ready: v.optional(v.pipe(v.boolean(), v.description("Only open tasks that wait for nothing."))),
    status: v.optional(line('Only this status, such as "open", "in_progress" or "closed".')),
    assignee: v.optional(line("Only this agent's.")),
    label: v.optional(line("Only those with this label.")),
    parent: v.optional(line("Only the work in the epic with this id.")),
    ...PAGING,
  },
  async run({ limit, offset, ...filter }, { project, warn }) {
    const team = await project.team();
    const tasks = await team.tasks.list(filter);
    // A status is any word, so a guess such as "done" would otherwise read as "nothing is done".
    if (tasks.length === 0 && filter.status !== undefined) {
      const used = new Set((await team.tasks.list({})).map(({ status }) => status));
      if (used.size > 0 && !used.has(filter.status))
        warn(`No task has that status. In use: ${[...used].sort().join(", ")}.`);
    }
    const rows = tasks
      .filter(({ status }) => filter.status !== undefined || status !== "closed")
      .map(({ id, title, status, assignee, type, priority, spec }) => {
        return { id, title, status, assignee, type, priority, spec };
      });
    return { ...page("tasks", rows, { limit, offset }), closedLeftOut: tasks.length - rows.length };
  },
});

const showTask = tool({
  name: "show_task",
  title: "Show a task",
  description:
    "Give one task in full: its description and acceptance criteria, its spec, the files that it may change, what " +
    "it still waits for and what waits for it.",
  annotations: READS,
  input: { id },
  run: async ({ id }, { project }) => ({ task: await taskInFull(await project.team(), id) }),
});

const claimTask = tool({
  name: "claim_task",
  title: "Claim a task",
  description:
    "Take a task before you work on it, so that no other agent does, and get it in full. Without `id` you get the " +
    "one planned for you, or the most urgent ready one whose files nobody holds. You can hold one at a time. " +
    "`overlaps` lists other agents' work on the same files. If the claim is refused, do not work on the task. " +
    "Otherwise call heartbeat every few minutes, and close_task at the end.",
  annotations: writes({ idempotent: false }),
  input: { agent, id: v.optional(id) },
  async run(request, { project }) {
    const team = await project.team();
    const { task, overlaps } = await joining(team, request.agent, () => team.tasks.claim(request));
    return { task: await taskInFull(team, task.id), overlaps };
  },
});

const closeTask = tool({
  name: "close_task",
  title: "Close a task",
  description:
    "Mark a task as done, which lets the tasks that wait for it start. Call this only when the work is finished " +
    "and tested. It is refused if another agent has claimed the task: then keep your work and tell the user.",
  annotations: writes({ idempotent: true }),
  input: { agent, id, commit: v.optional(line("The commit that holds the work.")) },
  run: async ({ id, ...closing }, { project }) => ({ task: await (await project.team()).tasks.close(id, closing) }),
});

const releaseTask = tool({
  name: "release_task",
  title: "Give a task back",
  description:
    "Give up the task that you hold, unfinished, so that another agent can claim it. No file is touched. " +
    "`released` is its id, or null if you held none.",
  annotations: writes({ idempotent: true }),
  input: { agent },
  async run({ agent }, { project }) {
    const { agents } = await project.team();
    const current = await agents.heartbeat(agent);
    if (current.task === null) return { agent: current, released: null };
    // Any state can stop, which gives the task back; not every one can go straight to idle.
    const { released } = await agents.setState(agent, "stopped");
    return { agent: await agents.report(agent, "idle"), released };
  },
});

const heartbeat = tool({
  name: "heartbeat",
  title: "Send a heartbeat",
  description:
    "Tell the team that you are still working. Call it every few minutes while you hold a task: after a silence " +
    "(10 minutes by default) another agent may take the task over. `agent.task` is what you hold now; if that is " +
    "no longer your task, stop, keep your work and tell the user.",
  annotations: writes({ idempotent: true }),
  input: { agent },
  async run({ agent }, { project }) {
    const team = await project.team();
    return { agent: await joining(team, agent, () => team.agents.heartbeat(agent)) };
  },
});

const checkGate = tool({
  name: "check_gate",
  title: "Ask whether a spec can be worked on",
  description:
    "Ask before you start to implement a spec. The verdict is PASS (go ahead), WARN (it changes often or has a " +
    "duplicate: read `reasons` first) or BLOCK (it changes too fast, or another task holds its files: do other work).",
  annotations: READS,
  input: { path: line("The spec's path from the project root.") },
  run: async ({ path }, { project }) => (await project.team()).gate(path),
});

export const TASK_TOOLS: Tool[] = [listTasks, showTask, claimTask, closeTask, releaseTask, heartbeat, checkGate];

async function taskInFull({ tasks }: Team, id: string): Promise<object> {
  const { history: _, ...task } = await tasks.show(id);
  return task;
}

/** A name that the team does not know joins it. */
async function joining<T>({ agents }: Team, name: string, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch (error) {
    if (!(error instanceof TeamError && error.code === "no-such-agent")) throw error;
    await agents.register(name);
    return act();
  }
}
