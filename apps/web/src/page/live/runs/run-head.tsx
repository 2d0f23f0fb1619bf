import type { VNode } from "preact";
import type { ListedRun } from "../../../protocol.ts";
import { hrefTo, readAddress } from "../../address.ts";
import { Next } from "../../parts/layout.tsx";
import { StateTag, toneOf } from "../../runs/states.tsx";
import { cost, figure, lasting, resumeCommand, some, squadCommand, tokens, when } from "../../words.ts";
import { ActionButton } from "../notices.tsx";
import { Since } from "../since.tsx";
import { steer } from "../steer.ts";
import type { ShownRun } from "./shown-run.ts";

const BAR_ORDER = ["good", "queue", "info", "caution", "bad"] as const;

export function RunHead({ shown, list }: { shown: ShownRun; list: ListedRun[] }): VNode {
  const { run, status, isLive } = shown;
  const merged = run.tasks.filter(({ state }) => state === "merged").length;
  const byTone = Map.groupBy(run.tasks, (task) => toneOf(shown.stateOf(task)));
  const lastSign = run.tasks.reduce(
    (last, { steps, activity }) => Math.max(last, steps.at(-1)?.at ?? 0, activity?.at ?? 0),
    run.startedAt,
  );
  // A run that was taken over from version 0.1.0 has neither agents nor workers, and no times of its own.
  const hasTimes = run.agents.length > 0 || "remote" in run.remembered;
  const budget = run.rules.budget;
  const figures: [string, VNode | string | null][] = [
    ["merged", `${figure(merged)} of ${figure(run.tasks.length)}`],
    isLive
      ? ["so far", <Since key="" time={run.startedAt} />]
      : ["in all", hasTimes ? lasting((run.endedAt ?? lastSign) - run.startedAt) : null],
    [budget && "usd" in budget ? `of ${cost(budget.usd)}` : "cost", cost(run.usage?.costUsd)],
    [budget && "tokens" in budget ? `of ${figure(budget.tokens)} tokens` : "tokens", tokens(run.usage)],
  ];
  return (
    <div class="card run">
      <div class="run-line">
        <div class="grow">
          <div class="run-name">
            <h3>
              <bdi>{run.name}</bdi>
            </h3>
            <StateTag state={isLive && run.stopping ? "stopping" : status} />
          </div>
          <p class="muted">
            {some(run.targets)} → <span class="path">{run.branch}</span> {hasTimes && `· ${when(run.startedAt)}`}
          </p>
        </div>
        <ul class="figures">
          {figures.map(
            ([label, value]) =>
              value && (
                <li key={label}>
                  <strong>{value}</strong> {label}
                </li>
              ),
          )}
        </ul>
        <div class="actions">
          {list.length > 1 && <RunChooser list={list} name={run.name} />}
          {isLive && <Controls shown={shown} />}
        </div>
      </div>
      <div class="progress" aria-hidden="true">
        {BAR_ORDER.map((tone) => (
          <span
            key={tone}
            data-tone={tone}
            style={{ width: `${(100 * (byTone.get(tone)?.length ?? 0)) / (run.tasks.length || 1)}%` }}
          />
        ))}
      </div>
      {run.halted && (
        <p class="callout" data-tone="bad">
          {run.halted}
        </p>
      )}
      {isLive &&
        run.limits.map(
          ({ program, until }) =>
            until && (
              <p key={program} class="callout" data-tone="caution">
                The usage limit of {program || "the worker"} is reached. The next try is at {when(until)}.
              </p>
            ),
        )}
      {!isLive && <WayOn shown={shown} isDone={merged === run.tasks.length} />}
    </div>
  );
}

/** The page starts no program, so it shows the command that does. */
export function WayOn({ shown: { run, status }, isDone }: { shown: ShownRun; isDone: boolean }): VNode {
  if (isDone) return <Next purpose="To make a pull request of it" line={squadCommand("team", "finish", run.name)} />;
  const line = resumeCommand(run.targets);
  const lead = status === "interrupted" ? "Its process is gone." : "It has ended with work left.";
  return <Next purpose={`${lead} To go on, with any --exec or --verify that it had`} line={line} />;
}

function RunChooser({ list, name }: { list: ListedRun[]; name: string }): VNode {
  return (
    <select
      aria-label="Run"
      value={name}
      onChange={(event): void =>
        location.assign(hrefTo("runs", { run: event.currentTarget.value, as: readAddress().params.as }))
      }
    >
      {list.map((each) => (
        <option key={each.name} value={each.name}>{`${each.name} (${each.status})`}</option>
      ))}
    </select>
  );
}

function Controls({ shown }: { shown: ShownRun }): VNode {
  const togglePause = (): Promise<string> =>
    shown.run.paused
      ? steer(shown, { type: "unpause" }, "The run goes on.")
      : steer(shown, { type: "pause" }, "Paused. Nothing new will start.");
  return (
    <>
      <ActionButton act={togglePause}>{shown.run.paused ? "Unpause" : "Pause"}</ActionButton>
      <ActionButton
        confirm="Stop every agent?"
        act={(): Promise<string> => steer(shown, { type: "stop" }, "The run is stopping. All work is kept.")}
      >
        Stop the run
      </ActionButton>
    </>
  );
}
