import { compareText } from "@squad/paths";
import type { TaskProgress } from "@squad/run";
import type { TeamHistory } from "@squad/team";
import type { RunFacts } from "./run-facts.ts";

/** A time that an agent spent on one task. Times are in milliseconds since the epoch. */
export interface Bar {
  agent: string;
  task: string | null;
  kind: "working" | "retry" | "failed" | "interrupted" | "stuck" | "dead";
  from: number;
  to: number;
}

/** By agent, then by time. */
export function barsOf(timelines: TeamHistory["timelines"], run: RunFacts | null): Bar[] {
  const stints = timelines.flatMap(({ agent, stints }) =>
    stints.map(
      ({ task, state, from, to }): Bar => ({ agent, task, kind: state, from: Date.parse(from), to: Date.parse(to) }),
    ),
  );
  if (!run) return stints;
  const states = new Map<string | null, string>(run.tasks.map(({ id, state }) => [id, state]));
  const end = run.endedAt ?? Number.POSITIVE_INFINITY;
  const isOfRun = ({ task, from }: Bar): boolean => states.has(task) && from >= run.startedAt && from <= end;
  const others = stints.filter((bar) => !isOfRun(bar) && !(bar.kind === "dead" && states.has(bar.task)));
  const attempts = run.attempts ?? asAttempts(stints.filter(isOfRun), states, end);
  return [...others, ...attempts].sort((a, b) => compareText(a.agent, b.agent) || a.from - b.from);
}

/** `endedAt` is that of its run, or null if that goes on. */
export function attemptsOf({ id: task, steps }: TaskProgress, endedAt: number | null): Bar[] {
  const bars: Bar[] = [];
  for (const [place, { state, agent, at, cutAt }] of steps.entries()) {
    const last = bars.at(-1);
    if (state === "failed" && last) last.kind = "failed";
    if (state !== "working" || agent === null) continue;
    const to = cutAt ?? steps[place + 1]?.at;
    const isCut = cutAt !== undefined || (to === undefined && endedAt !== null);
    const kind = isCut ? "interrupted" : last ? "retry" : "working";
    bars.push({ agent, task, kind, from: at, to: to ?? endedAt ?? Date.now() });
  }
  return bars;
}

/** A run of version 0.1.0 logged no attempts: it marked an agent as stuck while that tried again. */
function asAttempts(stints: Bar[], states: Map<string | null, string>, end: number): Bar[] {
  const last = new Map(stints.toSorted((a, b) => a.from - b.from).map((bar) => [bar.task, bar]));
  return stints.map((bar) => {
    const state = last.get(bar.task) === bar && states.get(bar.task);
    const kind = state === "failed" || state === "interrupted" ? state : bar.kind === "stuck" ? "retry" : bar.kind;
    return { ...bar, kind, to: Math.min(bar.to, end) };
  });
}
