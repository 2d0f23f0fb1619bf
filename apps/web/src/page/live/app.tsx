import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { hrefTo, useAddress } from "../address.ts";
import { Header } from "../parts/header.tsx";
import { figure } from "../words.ts";
import { Notices } from "./notices.tsx";
import { needsOf } from "./runs/needs.tsx";
import { RunsView } from "./runs/runs-view.tsx";
import { SpecsView } from "./specs/specs-view.tsx";
import { TaskView } from "./task/task-view.tsx";
import { TrashView } from "./trash-view.tsx";
import { useRuns } from "./use-runs.ts";

const TABS = ["Runs", "Specs", "Trash"];

export function App({ name }: { name: string }): VNode {
  const { view, params } = useAddress();
  const runs = useRuns(params.run);
  const needs = needsOf(runs, params.run);
  const tab = TABS.find((each) => each.toLowerCase() === view) ?? "Runs";
  const lead = runs.problem ? "Not live · " : needs.length > 0 ? `(${needs.length}) Needs you · ` : "";
  useEffect(() => {
    document.title = `${lead}${name} · Squad`;
  }, [lead, name]);

  // A run's events must not make it filter every spec again.
  const specsView = useMemo(() => <SpecsView params={params} />, [params]);

  const main = useRef<HTMLElement>(null);
  const place = [view, params.task].join();
  const lastPlace = useRef(place);
  useEffect(() => {
    if (lastPlace.current === place) return;
    lastPlace.current = place;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <div class="live">
      <Header
        name={name}
        links={TABS.map((each) => (
          <a key={each} href={hrefTo(each.toLowerCase())} aria-current={each === tab ? "page" : undefined}>
            {each} {each === "Runs" && needs.length > 0 && <span class="badge">{figure(needs.length)}</span>}
          </a>
        ))}
        status={
          <span class="signal" data-tone={runs.problem ? "bad" : runs.list ? "good" : "quiet"}>
            {runs.problem ? "Not live" : runs.list ? "Live" : "Connecting"}
          </span>
        }
      />
      <main ref={main} tabIndex={-1}>
        {runs.problem && (
          <p class="callout" data-tone="bad" role="alert">
            <strong>Not live.</strong> {runs.problem} This page keeps trying, and will catch up.
          </p>
        )}
        {view === "task" && <TaskView key={[params.run, params.task].join()} runs={runs} params={params} />}
        {view !== "task" && tab === "Runs" && <RunsView runs={runs} needs={needs} params={params} />}
        {tab === "Specs" && specsView}
        {tab === "Trash" && <TrashView />}
        <Notices />
      </main>
    </div>
  );
}
