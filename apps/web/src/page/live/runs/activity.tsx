import { queueOf, type TaskProgress } from "@squad/run";
import type { VNode } from "preact";
import { Card, Tag } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { Title } from "../../parts/title.tsx";
import { StateTag } from "../../runs/states.tsx";
import { count } from "../../words.ts";
import { Since } from "../since.tsx";
import type { ShownRun } from "./shown-run.ts";

export function Agents({ shown }: { shown: ShownRun }): VNode {
  const { run } = shown;
  const tasks = new Map<string | null, TaskProgress>();
  for (const task of run.tasks) {
    if (task.state === "working") tasks.set(task.agent, task);
    if (task.state === "review" && task.reviewer) tasks.set(task.reviewer, task);
  }
  const atLimit = new Set(run.limits.flatMap(({ program, until }) => (until === null ? [] : program)));
  const limited = new Set<string | null>(run.agents.flatMap(({ name, program }) => (atLimit.has(program) ? name : [])));
  const names = [...new Set([...run.agents.map(({ name }) => name), ...tasks.keys()])];
  return (
    <Card title="Agents" aside={<span class="muted">{`${tasks.size} of ${names.length} at work`}</span>}>
      <Lines items={names} size={8} noun="agents">
        {(name): VNode => {
          const task = tasks.get(name);
          return (
            <div class="row">
              <bdi class="agent" data-tone={task ? "info" : "quiet"}>
                {name}
              </bdi>
              {task ? (
                <AtWork shown={shown} task={task} />
              ) : (
                <span class="muted">{limited.has(name) ? "Waiting for its usage limit" : "Free"}</span>
              )}
            </div>
          );
        }}
      </Lines>
      {names.length === 0 && (
        <p class="empty">
          The run is waiting for workers. To start one: <code>squad worker --with claude</code>
        </p>
      )}
    </Card>
  );
}

function AtWork({ shown, task }: { shown: ShownRun; task: TaskProgress }): VNode {
  return (
    <>
      <div class="grow at-work">
        <a class="title one-line" href={shown.hrefOf(task)}>
          <Title text={task.title} />
        </a>
        <p class="muted one-line path">{presentAction(task)}</p>
      </div>
      <span class="muted whole" title="Since its last sign of life">
        <Since time={task.activity?.at ?? task.steps.at(-1)?.at ?? 0} />
      </span>
    </>
  );
}

export function presentAction({ state, activity, preparing, stopping }: TaskProgress): string {
  if (stopping) return "Stopping";
  return activity?.text ?? (preparing ? "Preparing its worktree" : state === "review" ? "Reviewing" : "Working");
}

export function Queue({ shown }: { shown: ShownRun }): VNode {
  const { batch, suspects } = shown.run;
  const queue = queueOf(shown.run);
  const aside = batch && (
    <span class="muted">
      {`${batch.phase} ${count(batch.units.flat().length, "task")}${suspects ? ", to find the one that fails" : ""} · `}
      <Since time={batch.since} />
    </span>
  );
  return (
    <Card title="Merge queue" aside={aside}>
      <Lines items={queue} size={8} noun="queued tasks" keyOf={({ id }): string => id}>
        {(task): VNode => (
          <div class="row">
            <span class="muted whole">{queue.indexOf(task) + 1}</span>
            <a class="title one-line grow" href={shown.hrefOf(task)}>
              <Title text={task.title} />
            </a>
            {task.held ? <Tag tone="caution">waits for its group</Tag> : <StateTag state={task.state} />}
          </div>
        )}
      </Lines>
      {queue.length === 0 && <p class="empty">Nothing waits to be merged.</p>}
    </Card>
  );
}
