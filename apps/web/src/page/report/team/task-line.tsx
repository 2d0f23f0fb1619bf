import type { VNode } from "preact";
import { Printed } from "../../parts/layout.tsx";
import { Title } from "../../parts/title.tsx";
import { StateTag } from "../../runs/states.tsx";
import { some } from "../../words.ts";
import type { ShownTask } from "./tasks.ts";

export function TaskLine({ task }: { task: ShownTask }): VNode {
  const { label, title, state, agent, reason, output, log, branch, blocks } = task;
  return (
    <>
      <div class="grow">
        <span class="path">{label}</span> <Title text={title} />
      </div>
      {agent && <span class="muted">{agent}</span>}
      <StateTag state={state} />
      <div class="story">
        {reason && <p class="muted reason">{reason}</p>}
        {output && <Printed text={output} />}
        {blocks.length > 0 && <p class="muted">It blocks {some(blocks, 10)}.</p>}
        {log && (
          <p class="muted">
            Its log: <code>{log}</code>
          </p>
        )}
        {branch && (
          <p class="muted">
            Its work: <code>{branch}</code>
          </p>
        )}
      </div>
    </>
  );
}
