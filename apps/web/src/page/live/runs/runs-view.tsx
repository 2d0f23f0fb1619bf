import { taskOf } from "@squad/run";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Address, hrefWith, setParams } from "../../address.ts";
import { Next, Section } from "../../parts/layout.tsx";
import { SearchBox } from "../../parts/search-box.tsx";
import { Title } from "../../parts/title.tsx";
import { wavesOf } from "../../runs/graph-layout.ts";
import { StateTag } from "../../runs/states.tsx";
import { TaskGraph } from "../../runs/task-graph.tsx";
import type { Runs } from "../use-runs.ts";
import { Agents, Queue } from "./activity.tsx";
import { Board } from "./board.tsx";
import { type Need, Needs } from "./needs.tsx";
import { RunHead } from "./run-head.tsx";
import { type ShownRun, shownRun } from "./shown-run.ts";

interface Props {
  runs: Runs;
  needs: Need[];
  params: Address["params"];
}

export function RunsView({ runs, needs, params }: Props): VNode {
  const shown = shownRun(runs, params.run);
  if (!shown) return <NoRun runs={runs} name={params.run} />;
  const isGraph = params.as === "graph";
  return (
    <section aria-label="Runs">
      <h2 class="unseen">Runs</h2>
      {needs.length > 0 && <Needs needs={needs} />}
      <RunHead shown={shown} list={runs.list ?? []} />
      {shown.isLive && (
        <div class="halves even">
          <Agents shown={shown} />
          <Queue shown={shown} />
        </div>
      )}
      <div class="toolbar">
        <nav class="tabs" aria-label="Tasks as">
          <a href={hrefWith({ as: null })} aria-current={!isGraph}>
            Board
          </a>
          <a href={hrefWith({ as: "graph" })} aria-current={isGraph}>
            Graph
          </a>
        </nav>
        {!isGraph && <SearchBox label="Search tasks" query={params.q ?? ""} onSearch={(q): void => setParams({ q })} />}
      </div>
      {isGraph ? <Graph key={shown.run.name} shown={shown} /> : <Board shown={shown} query={params.q ?? ""} />}
    </section>
  );
}

export function NoRun({ runs: { list, problem }, name }: { runs: Runs; name: string | undefined }): VNode {
  if (!list || (list.length > 0 && list.some((run) => !name || run.name === name)))
    return <p class="blank">{!problem && "Reading the runs…"}</p>;
  return (
    <Section title="Runs" lead={name ? `There is no run named ${name}.` : "Nothing has run in this project yet."}>
      <div class="card blank">
        <p>Start a run in a terminal, and it shows here at once.</p>
        <Next purpose="To see how a task list would be shared out" line="squad team plan specs/001-feature" />
        <Next purpose="To run it with your agent program" line="squad team run specs/001-feature --with claude" />
      </div>
    </Section>
  );
}

function Graph({ shown }: { shown: ShownRun }): VNode {
  const { run, labels } = shown;
  const waves = useMemo(() => wavesOf(run.tasks), [run.ids]);
  const drawn = (id: string): { label: string; title: string; state: string; agent: string | null } => {
    const task = taskOf(run, id);
    return {
      label: labels.of(id),
      title: task?.title ?? "",
      state: task ? shown.stateOf(task) : "",
      agent: task?.agent ?? null,
    };
  };
  return (
    <div class="card padded">
      <TaskGraph
        waves={waves}
        taskOf={drawn}
        detailOf={(id): VNode => (
          <>
            <Title class="grow" text={drawn(id).title} />
            <StateTag state={drawn(id).state} />
            <a class="button" href={shown.hrefOf({ id })}>
              Open {labels.of(id)}
            </a>
          </>
        )}
      />
    </div>
  );
}
