import { needsPerson, type TaskProgress, whyUnmerged } from "@squad/run";
import type { VNode } from "preact";
import { Card, Tag } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { Title } from "../../parts/title.tsx";
import { toneOf } from "../../runs/states.tsx";
import { figure } from "../../words.ts";
import { MessageForm } from "../message-form.tsx";
import { ActionButton } from "../notices.tsx";
import { steer } from "../steer.ts";
import type { Runs } from "../use-runs.ts";
import { isLive, type ShownRun, shownRun } from "./shown-run.ts";

export interface Need {
  shown: ShownRun;
  task: TaskProgress;
}

const KINDS: Partial<Record<TaskProgress["state"], string>> = {
  asking: "question",
  review: "review",
  failed: "failure",
};
const ORDER = Object.keys(KINDS);

/** What waits for a person in the runs under way, and in the run that is on the screen. */
export function needsOf(runs: Runs, chosen: string | undefined): Need[] {
  const onScreen = shownRun(runs, chosen)?.run.name;
  return (runs.list ?? [])
    .filter(({ name, status }) => isLive(status) || name === onScreen)
    .flatMap(({ name }) => shownRun(runs, name) ?? [])
    .flatMap((shown) => needsPerson(shown.run).map((task) => ({ shown, task })))
    .sort((a, b) => ORDER.indexOf(a.task.state) - ORDER.indexOf(b.task.state));
}

export function Needs({ needs }: { needs: Need[] }): VNode {
  const hasManyRuns = needs.some(({ shown }) => shown.run !== needs[0]?.shown.run);
  return (
    <div class="needs">
      <Card title="Needs you" aside={<span class="badge">{figure(needs.length)}</span>}>
        <Lines
          items={needs}
          size={5}
          noun="tasks that need you"
          keyOf={({ shown, task }): string => shown.hrefOf(task)}
        >
          {({ shown, task }): VNode => (
            <>
              <span class="kind">
                <Tag tone={toneOf(task.state)}>{KINDS[task.state]}</Tag>
              </span>
              <div class="grow">
                <a class="title" href={shown.hrefOf(task)}>
                  <Title text={task.title} />
                </a>{" "}
                <span class="muted">
                  {[hasManyRuns && shown.run.name, shown.labels.of(task.id), task.agent].filter(Boolean).join(" · ")}
                </span>
                <p class="reason clamped">{explain({ shown, task })}</p>
              </div>
              <Response shown={shown} task={task} />
            </>
          )}
        </Lines>
      </Card>
    </div>
  );
}

function explain({ shown, task }: Need): string {
  if (task.state === "asking") return task.question ?? "";
  return (task.state === "review" && task.summary) || shown.labels.within(whyUnmerged(shown.run, task)?.reason ?? "");
}

function Response({ shown, task }: Need): VNode {
  const label = shown.labels.of(task.id);
  if (task.state === "asking") {
    return (
      <MessageForm
        subject={shown.hrefOf(task)}
        label={`Your answer to ${label}`}
        button="Answer"
        send={(text): Promise<string> => steer(shown, { type: "tell", task: task.id, text }, `Answered ${label}.`)}
      />
    );
  }
  if (task.state === "review") {
    return (
      <a class="button" href={shown.hrefOf(task, "changes")} aria-label={`Review the changes of ${label}`}>
        Review the changes
      </a>
    );
  }
  return (
    <ActionButton
      label={`Retry ${label}`}
      act={(): Promise<string> => steer(shown, { type: "retry", task: task.id }, `${label} will be tried again.`)}
    >
      Retry
    </ActionButton>
  );
}
