import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Card, Legend, type Tone } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paged.tsx";
import { count, lasting, when } from "../../words.ts";
import type { Team } from "../data.ts";
import type { TaskLookup } from "./tasks.ts";
import { timeScale } from "./time-scale.ts";

type Bar = Team["bars"][number];

const KINDS: Record<Bar["kind"], [Tone, label: string]> = {
  working: ["info", "working"],
  retry: ["queue", "another try"],
  stuck: ["caution", "stuck"],
  failed: ["bad", "failed"],
  interrupted: ["quiet", "interrupted"],
  dead: ["quiet", "dead"],
};
const MOST_BARS = 200;

export function Timelines({ bars, taskOf }: { bars: Bar[]; taskOf: TaskLookup }): VNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const { rows, drawn, scale } = useMemo(() => {
    const rows = [...Map.groupBy(bars, ({ agent }) => agent)].map(([agent, own]) => ({
      agent,
      own: own.slice(-MOST_BARS),
    }));
    const drawn = rows.flatMap(({ own }) => own);
    return { rows, drawn, scale: timeScale(drawn) };
  }, [bars]);
  const stretch = ({ from, to }: { from: number; to: number }): Record<string, string> => ({
    left: `${100 * scale.place(from)}%`,
    width: `${100 * (scale.place(to) - scale.place(from))}%`,
  });

  function draw(bar: Bar): VNode {
    const task = bar.task === null ? null : taskOf(bar.task);
    const on = task ? ` on ${task.label} ${task.title}`.trimEnd() : "";
    const [tone, label] = KINDS[bar.kind];
    const span = `${["failed", "interrupted"].includes(bar.kind) ? "after" : "for"} ${lasting(bar.to - bar.from)}`;
    const story = `${bar.agent}: ${label} ${span}${on}, from ${when(bar.from)}.`;
    return (
      <button
        key={bar}
        type="button"
        data-tone={tone}
        style={stretch(bar)}
        title={story}
        aria-label={story}
        onFocus={(): void => setChosen(story)}
        onClick={(): void => setChosen(story)}
      >
        <span>{`${bar.kind === "failed" ? "✕ " : ""}${task?.label ?? ""}`}</span>
      </button>
    );
  }

  const legend = Object.entries(KINDS).flatMap(([kind, entry]) =>
    drawn.some((bar) => bar.kind === kind) ? [entry] : [],
  );
  return (
    <Card title="Timeline" aside={<Legend entries={legend} />}>
      <Paged items={rows} size={20} noun="agents">
        {(shown): VNode => (
          <div class="timelines">
            {shown.flatMap(({ agent, own }) => [
              <bdi key={agent}>{agent}</bdi>,
              <div key={own} class="track">
                {scale.pauses.map((pause) => (
                  <i key={pause} style={stretch(pause)} title={`A pause of ${lasting(pause.to - pause.from)}`} />
                ))}
                {own.map(draw)}
              </div>,
            ])}
            <div class="ticks">
              <span>{when(scale.start)}</span>
              <span>{when(scale.end)}</span>
            </div>
          </div>
        )}
      </Paged>
      <div class="detail">
        <p class="muted">
          {chosen ?? "Choose a bar to see its task and times."}
          {scale.pauses.length > 0 &&
            ` ${count(scale.pauses.length, "pause is", "pauses are")} hatched, and drawn short.`}
          {drawn.length < bars.length && ` Each agent's last ${MOST_BARS} bars are drawn.`}
        </p>
      </div>
    </Card>
  );
}
