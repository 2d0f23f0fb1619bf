import type { RunState, TaskProgress } from "../state/state.ts";

const TRAILERS = /\nSquad-Agent: (.*)\nSquad-Task: (.*)$/;

/** The trailers make moving the branch and recording the task as merged one step, which no kill can split. */
export function mergeMessage(run: RunState, { id, title, agent, key }: TaskProgress): string {
  return `${subjectOf(title)}\n\nTask ${id}\n\nSquad-Agent: ${agent ?? ""}\nSquad-Task: ${run.name}/${key}`;
}

export function subjectOf(title: string): string {
  const letters = [...title.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return letters.length > 72 ? `${letters.slice(0, 71).join("")}…` : letters.join("");
}

/** The run's tasks that these commits merge, in their order. */
export function mergesAmong(
  run: RunState,
  commits: readonly { id: string; message: string }[],
): { task: string; commit: string; agent: string | null }[] {
  const byKey = new Map(run.tasks.map(({ id, key }) => [`${run.name}/${key}`, id]));
  return commits.flatMap(({ id: commit, message }) => {
    const [, agent, key = ""] = TRAILERS.exec(message) ?? [];
    const task = byKey.get(key);
    return task === undefined ? [] : { task, commit, agent: agent || null };
  });
}
