import type { VNode } from "preact";
import { Fold } from "../../parts/fold.tsx";
import { Card } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { count, figure, some } from "../../words.ts";
import type { Team } from "../data.ts";
import { TaskLine } from "./task-line.tsx";
import type { ShownTask, TaskLookup } from "./tasks.ts";

export function PostMortem({ team, taskOf }: { team: Team; taskOf: TaskLookup }): VNode {
  const { tasks, drift, outcome, created } = team;
  const left = tasks
    .filter(({ status }) => status !== "closed")
    .map(({ id }) => taskOf(id))
    .sort((a, b) => Number(b.state === "failed") - Number(a.state === "failed"));
  const done = tasks.filter(({ status }) => status === "closed").map(({ id }) => taskOf(id));
  const summary = (title: string, amount: number): VNode => (
    <>
      <strong class="grow">{title}</strong>
      <span>{figure(amount)}</span>
    </>
  );
  const taskFold = (title: string, own: ShownTask[], startsOpen: boolean): VNode | false =>
    own.length > 0 && (
      <Fold summary={summary(title, own.length)} startsOpen={startsOpen}>
        <Lines items={own} size={5} noun={title.toLowerCase()}>
          {(task): VNode => <TaskLine task={task} />}
        </Lines>
      </Fold>
    );
  return (
    <Card title="Post-mortem">
      {taskFold("Tasks left", left, true)}
      {drift.length > 0 && (
        <Fold summary={summary("Changes outside a task's files", drift.length)} startsOpen>
          <Lines items={drift} noun="drift incidents">
            {({ agent, task, files }): VNode => (
              <div>
                {[agent, task && taskOf(task).label].filter(Boolean).join(", on ")}
                <div class="path">{some(files, 10)}</div>
              </div>
            )}
          </Lines>
        </Fold>
      )}
      {taskFold("Tasks completed", done, left.length === 0)}
      {created > 0 && <p class="empty">{count(created, "task was", "tasks were")} created along the way.</p>}
      {outcome?.branch && (
        <p class="empty">
          The run's branch: <code>{outcome.branch}</code>
        </p>
      )}
    </Card>
  );
}
