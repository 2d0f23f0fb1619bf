import type { Setback, TaskProgress } from "@squad/run";
import type { VNode } from "preact";
import { Card, Printed } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import type { Labels } from "../../runs/labels.ts";
import { StateTag } from "../../runs/states.tsx";
import { when } from "../../words.ts";
import type { ShownRun } from "../runs/shown-run.ts";

export function History({ shown, task }: { shown: ShownRun; task: TaskProgress }): VNode {
  return (
    <>
      <Card title="Its steps, newest first">
        <Lines items={task.steps.toReversed()} size={30} noun="steps">
          {({ at, state, agent, setback }): VNode => (
            <>
              <span class="muted">{when(at)}</span>
              <StateTag state={state} />
              <div class="grow">
                {state === "working" && <bdi>{agent}</bdi>}
                {setback && <SetbackText setback={setback} labels={shown.labels} />}
              </div>
            </>
          )}
        </Lines>
      </Card>
      {task.messages.length > 0 && (
        <Card title="What it has been told">
          <Lines items={task.messages} noun="messages">
            {({ text, question }): VNode => (
              <div>
                {question && <p class="reason muted">{question}</p>}
                <p class="reason">{text}</p>
              </div>
            )}
          </Lines>
        </Card>
      )}
    </>
  );
}

export function SetbackText({ setback: { reason, output }, labels }: { setback: Setback; labels: Labels }): VNode {
  return (
    <>
      <p class="reason">{labels.within(reason)}</p>
      {output.trim() && <Printed text={output} />}
    </>
  );
}
