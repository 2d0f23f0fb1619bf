import type { TaskProgress, TaskState } from "@squad/run";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Title } from "../../parts/title.tsx";
import { StateTag, toneOf } from "../../runs/states.tsx";
import { matcher, searchable } from "../../search.ts";
import { cost, figure } from "../../words.ts";
import type { ShownRun } from "./shown-run.ts";

const COLUMN_OF: Record<TaskState | "interrupted", string> = {
  waiting: "Waiting",
  working: "Working",
  "sent-back": "Working",
  asking: "Held up",
  failed: "Held up",
  stopped: "Held up",
  interrupted: "Held up",
  delivered: "Review",
  review: "Review",
  queued: "Queued",
  verifying: "Queued",
  merged: "Merged",
};
const COLUMNS = [...new Set(Object.values(COLUMN_OF))];
const CARDS = { first: 12, more: 100 };

export function Board({ shown, query }: { shown: ShownRun; query: string }): VNode {
  const matches = matcher(query);
  const tasks = shown.run.tasks.filter(
    ({ id, title, agent, state }) => !query || matches(searchable([id, title, agent, state].join(" "))),
  );
  const byColumn = Map.groupBy(tasks, (task) => COLUMN_OF[shown.stateOf(task)]);
  const movedAt = ({ steps }: TaskProgress): number => steps.at(-1)?.at ?? 0;
  byColumn.get("Merged")?.sort((a, b) => movedAt(b) - movedAt(a));
  if (tasks.length === 0) return <p class="card blank">No task matches.</p>;
  return (
    <div class="board">
      {COLUMNS.filter((name) => name !== "Review" || shown.run.rules.review || byColumn.has(name)).map((name) => (
        <Column key={name} name={name} tasks={byColumn.get(name) ?? []} shown={shown} />
      ))}
    </div>
  );
}

function Column({ name, tasks, shown }: { name: string; tasks: TaskProgress[]; shown: ShownRun }): VNode {
  const [most, setMost] = useState(CARDS.first);
  return (
    <section class={tasks.length > 0 ? "lane" : "lane unused"} aria-label={name}>
      <h3>
        {name} <span class="muted">{figure(tasks.length)}</span>
      </h3>
      {tasks.slice(0, most).map((task) => {
        const state = shown.stateOf(task);
        const about = [
          shown.labels.of(task.id),
          task.agent,
          task.attempt > 1 && `try ${task.attempt}`,
          cost(task.usage?.costUsd),
        ];
        return (
          <a key={task.id} class="task-card" data-tone={toneOf(state)} href={shown.hrefOf(task)}>
            <Title class="clamped" text={task.title} />
            <span class="about">
              <span>{about.filter(Boolean).join(" · ")}</span>
              {state !== name.toLowerCase() && <StateTag state={state} />}
            </span>
          </a>
        );
      })}
      {tasks.length > most && (
        <button type="button" onClick={(): void => setMost(most + CARDS.more)}>
          Show more of {figure(tasks.length - most)}
        </button>
      )}
    </section>
  );
}
