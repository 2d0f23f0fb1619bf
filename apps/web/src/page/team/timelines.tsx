import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Team } from "../data.ts";
import { Card, Legend, type Tone } from "../parts/layout.tsx";
import { Paged } from "../parts/paged.tsx";
import { lasting, when } from "../words.ts";
import type { TaskLookup } from "./tasks.ts";

type Timeline = Team["timelines"][number];
type Stint = Timeline["stints"][number];

const TONES: Record<Stint["state"], Tone> = { working: "info", stuck: "caution", dead: "bad" };
const LEGEND = Object.entries(TONES).map(([state, tone]): [Tone, string] => [tone, state]);
const MOST_STINTS = 200;

export function Timelines({ timelines, taskOf }: { timelines: Timeline[]; taskOf: TaskLookup }): VNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const isCut = timelines.some(({ stints }) => stints.length > MOST_STINTS);
  const drawn = timelines.flatMap(({ stints }) => stints.slice(-MOST_STINTS));
  const start = drawn.reduce((first, { from }) => Math.min(first, Date.parse(from)), Number.POSITIVE_INFINITY);
  const length = drawn.reduce((longest, { to }) => Math.max(longest, Date.parse(to) - start), 1);
  const share = (milliseconds: number): string => `${(100 * milliseconds) / length}%`;

  function bar(agent: string, stint: Stint): VNode {
    const [from, span] = [Date.parse(stint.from), Date.parse(stint.to) - Date.parse(stint.from)];
    const task = stint.task === null ? null : taskOf(stint.task);
    const on = task ? ` on ${task.label} ${task.title}`.trimEnd() : "";
    const story = `${agent}: ${stint.state} for ${lasting(span)}${on}, from ${when(stint.from)}.`;
    return (
      <button
        key={stint}
        type="button"
        data-tone={TONES[stint.state]}
        style={{ left: share(from - start), width: share(span) }}
        title={story}
        aria-label={story}
        onFocus={(): void => setChosen(story)}
        onClick={(): void => setChosen(story)}
      >
        <span>{task?.label}</span>
      </button>
    );
  }

  return (
    <Card title="Timeline" aside={<Legend entries={LEGEND} />}>
      <Paged items={timelines} size={20} noun="agents">
        {(shown): VNode => (
          <div class="timelines">
            {shown.flatMap(({ agent, stints }) => [
              <bdi key={agent}>{agent}</bdi>,
              <div key={stints} class="track">
                {stints.slice(-MOST_STINTS).map((stint) => bar(agent, stint))}
              </div>,
            ])}
            <div class="ticks">
              <span>{when(new Date(start).toISOString())}</span>
              <span>+{lasting(length)}</span>
            </div>
          </div>
        )}
      </Paged>
      <div class="detail">
        <p class="muted">
          {chosen ?? "Choose a bar to see its task and times."}
          {isCut && ` Each agent's last ${MOST_STINTS} bars are drawn.`}
        </p>
      </div>
    </Card>
  );
}
