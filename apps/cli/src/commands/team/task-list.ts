import type { LogEntry, Task, TaskInFull, TaskListFilter } from "@squad/team";
import { count, some, squadCommand } from "@squad/words";
import { type Block, command, quiet, strong } from "../../output/blocks.ts";
import { withTeam } from "./with-team.ts";
import { facts, toned } from "./words.ts";

const MOST_SHOWN = 200;

export const list = withTeam<TaskListFilter & { all?: boolean }>(async (team, { options }) => {
  const tasks = await team.tasks.list(options);
  const view = (): Block[] => {
    if (tasks.length === 0) {
      if (Object.keys(options).length > 0) return [["No task fits. To see them all: ", command("squad task list")]];
      return [["There are no tasks yet. To add one: ", command("squad task add <title>")]];
    }
    const wanted = options.all || options.status ? tasks : tasks.filter(({ status }) => status !== "closed");
    const shown = options.all ? wanted : wanted.slice(0, MOST_SHOWN);
    const hidden = tasks.length - shown.length;
    return [
      { head: ["ID", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE"], rows: shown.map(row), numeric: [2] },
      ...(hidden > 0
        ? [quiet(`${count(hidden, "more task")}, ${shown.length < wanted.length ? "open or " : ""}closed: add --all.`)]
        : []),
      ["To take the next one: ", command("squad task claim --agent <name>")],
    ];
  };
  return { data: { tasks }, view };
});

export const show = withTeam(async ({ tasks }, { args: [id = ""] }) => {
  const task = await tasks.show(id);
  return { data: { task }, view: () => details(task) };
});

function row({ id, status, priority, assignee, title, type }: Task): ReturnType<typeof toned>[] {
  return [id, toned(status), String(priority), assignee ?? "", type === "epic" ? strong(`${title} (epic)`) : title];
}

function details(task: TaskInFull): Block[] {
  const all = (items: string[]): string => some(items, 50);
  return [
    strong(`${task.id}: ${task.title}`),
    facts([
      ["status", toned(task.status)],
      ["type", task.type],
      ["priority", String(task.priority)],
      ["assignee", task.assignee],
      ["spec", task.spec],
      ["files", all(task.files)],
      ["labels", all(task.labels)],
      ["part of", all(task.parents)],
      ["members", all(task.members)],
      ["waits for", all(task.waitsFor)],
      ["deferred with", task.deferredBy === task.id ? null : task.deferredBy],
      ["deferred until", task.deferredUntil],
      ["holds up", task.status === "closed" ? null : all(task.dependents)],
      ["commit", task.commit],
    ]),
    ...(task.description ? ["", ...task.description.trim().split(/\r?\n/)] : []),
    ...(task.history.length > 0 ? ["", { rows: task.history.map(historyRow) }] : []),
    nextStep(task),
  ];
}

function historyRow({ at, type, agent, data }: LogEntry): string[] {
  return [at.replace(/\.\d+Z$/, "Z"), agent ?? "", String(data.to ?? data.status ?? type.replace(/^task-/, ""))];
}

function nextStep({ id, type, status, waitsFor, deferredBy }: TaskInFull): Block {
  const first = deferredBy === id ? waitsFor[0] : (deferredBy ?? waitsFor[0]);
  if (type === "epic") return ["To plan it: ", command(squadCommand("team", "plan", id))];
  if (status === "closed") return ["To work on it again: ", command(squadCommand("task", "reopen", id))];
  if (status === "in_progress") return ["When it is done: ", command(squadCommand("task", "close", id))];
  if (status === "blocked" || status === "deferred") {
    return ["To let it start: ", command(squadCommand("task", "update", id, "--status", "open"))];
  }
  if (first) return ["To see what holds it up: ", command(squadCommand("task", "show", first))];
  const claim = `${squadCommand("task", "claim", id)} --agent <name>`;
  return deferredBy ? ["To take it early: ", command(`${claim} --force`)] : ["To take it: ", command(claim)];
}
