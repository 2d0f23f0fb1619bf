import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Scroller } from "../parts/layout.tsx";
import { Title } from "../parts/title.tsx";
import { count, some } from "../words.ts";
import { type GraphNode, layOut, NODE_HEIGHT, type Planned } from "./graph-layout.ts";
import { StateTag, toneOf } from "./states.tsx";

// The waves' names on the left, and a margin and a scroll bar on the right.
const MARGINS = 76 + 28;

interface Drawn {
  label: string;
  title: string;
  state: string;
  agent: string | null;
}

interface Props {
  waves: Planned[][];
  taskOf(id: string): Drawn;
  /** Shown under the graph for the task that is chosen. */
  detailOf(id: string): ComponentChildren;
}

export function TaskGraph({ waves, taskOf, detailOf }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const detail = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(1000);
  useLayoutEffect(() => {
    const measure = (): void => setRoom((box.current?.clientWidth ?? 1000) - MARGINS);
    measure();
    addEventListener("resize", measure);
    return (): void => removeEventListener("resize", measure);
  }, []);
  const { nodeWidth, width, height, tops, nodes, edges, nodesLeftOut } = useMemo(
    () => layOut(waves, room),
    [waves, room],
  );
  const [chosen, setChosen] = useState<string | null>(null);
  useLayoutEffect(() => {
    if (chosen) detail.current?.scrollIntoView({ block: "nearest" });
  }, [chosen]);
  const waits = nodes.find(({ id }) => id === chosen)?.dependsOn.map((id) => taskOf(id).label);
  const isChosen = ({ from, to }: { from: string; to: string }): boolean => from === chosen || to === chosen;
  const lines = useMemo(
    () => (
      <svg width={width} height={height} aria-hidden="true">
        {/* Those of the chosen task are drawn last, on top. */}
        {edges
          .toSorted((a, b) => Number(isChosen(a)) - Number(isChosen(b)))
          .map((edge) => (
            <path key={`${edge.from} ${edge.to}`} d={edge.path} class={isChosen(edge) ? "chosen" : ""} />
          ))}
      </svg>
    ),
    [edges, width, height, chosen],
  );
  return (
    <div ref={box} class="plan">
      <Scroller label="The plan, by wave">
        <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
          {lines}
          {tops.map((top, wave) => (
            <span key={top} class="wave" style={{ top: `${top}px` }}>
              Wave {wave + 1}
            </span>
          ))}
          {nodes.map((node) => (
            <NodeCard
              key={node.id}
              node={node}
              width={nodeWidth}
              drawn={taskOf(node.id)}
              isChosen={node.id === chosen}
              onChoose={setChosen}
            />
          ))}
        </div>
      </Scroller>
      <div ref={detail} class="detail" aria-live="polite">
        {chosen && waits && detailOf(chosen)}
        <p class="muted">
          {waits
            ? `It comes after ${some(waits, 20) || "no other task"}.`
            : "Choose a task to see what it comes after."}
          {nodesLeftOut > 0 && ` The last ${count(nodesLeftOut, "task is", "tasks are")} not drawn.`}
        </p>
      </div>
    </div>
  );
}

interface CardProps {
  node: GraphNode;
  width: number;
  drawn: Drawn;
  isChosen: boolean;
  onChoose(id: string | null): void;
}

/** Of a thousand cards, an event redraws only the one that it changes. */
function NodeCard({ node, width, drawn: { label, title, state, agent }, isChosen, onChoose }: CardProps): VNode {
  return useMemo(
    () => (
      <button
        type="button"
        class="task-card"
        data-tone={toneOf(state)}
        title={`${label} ${title}`}
        style={{ left: `${node.x}px`, top: `${node.y}px`, width: `${width}px`, height: `${NODE_HEIGHT}px` }}
        aria-pressed={isChosen}
        onClick={(): void => onChoose(isChosen ? null : node.id)}
      >
        <Title text={title || label} />
        <span class="about">
          <span>{[label, agent].filter(Boolean).join(" · ")}</span>
          <StateTag state={state} />
        </span>
      </button>
    ),
    [node, width, label, title, state, agent, isChosen, onChoose],
  );
}
