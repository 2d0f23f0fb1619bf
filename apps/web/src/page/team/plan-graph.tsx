import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Team } from "../data.ts";
import { Card, Scroller, Tag } from "../parts/layout.tsx";
import { count, some } from "../words.ts";
import { type GraphNode, layOut, NODE } from "./graph-layout.ts";
import { TaskLine } from "./task-line.tsx";
import type { TaskLookup } from "./tasks.ts";

export function PlanGraph({ waves, taskOf }: { waves: Team["waves"]; taskOf: TaskLookup }): VNode {
  const { width, height, rows, nodes, edges, nodesLeftOut } = useMemo(() => layOut(waves), [waves]);
  const [chosen, setChosen] = useState<GraphNode | null>(null);
  const size = `${count(nodes.length + nodesLeftOut, "task")} in ${count(waves.length, "wave")}`;
  const waits = chosen?.dependsOn.map((id) => taskOf(id).label) ?? [];
  return (
    <Card title="Plan" aside={<span class="muted">{size}</span>}>
      <Scroller label="The plan, by wave">
        <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            {edges.map(({ from, to, path }) => (
              <path key={path} d={path} class={from === chosen?.id || to === chosen?.id ? "chosen" : ""} />
            ))}
          </svg>
          {rows.map((top, wave) => (
            <span key={top} class="wave" style={{ top: `${top}px` }}>
              Wave {wave + 1}
            </span>
          ))}
          {nodes.map((node) => {
            const { label, title, status, tone, agent } = taskOf(node.id);
            const [left, top] = [`${node.x}px`, `${node.y}px`];
            return (
              <button
                key={node.id}
                type="button"
                data-tone={tone}
                title={`${label} ${title}`}
                style={{ left, top, width: `${NODE.width}px`, height: `${NODE.height}px` }}
                aria-pressed={node === chosen}
                onClick={(): void => setChosen(node === chosen ? null : node)}
              >
                <bdi>{title || label}</bdi>
                <span class="about">
                  <span>{[label, agent].filter(Boolean).join(" · ")}</span>
                  <Tag tone={tone}>{status}</Tag>
                </span>
              </button>
            );
          })}
        </div>
      </Scroller>
      <div class="detail" aria-live="polite">
        {chosen && <TaskLine task={taskOf(chosen.id)} />}
        <p class="muted">
          {chosen ? `It waits for ${some(waits, 20) || "nothing"}.` : "Choose a task to see what it waits for."}
          {nodesLeftOut > 0 && ` The last ${count(nodesLeftOut, "task is", "tasks are")} not drawn.`}
        </p>
      </div>
    </Card>
  );
}
