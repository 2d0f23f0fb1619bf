import { type RunState, type TaskProgress, taskOf } from "@squad/run";
import { lasting, some } from "@squad/words";
import { caution, quiet, type Span } from "../../output/blocks.ts";
import { toned } from "../team/words.ts";

const SILENT_AFTER_MS = 120_000;

/** A run at one moment. */
export interface Moment {
  run: RunState;
  now: number;
  short(id: string): string;
  /** The last line that each task printed, where this process has the run. */
  printed?: ReadonlyMap<string, { line: string; at: number }> | undefined;
}

export interface TaskRow {
  name: string;
  stage: Span;
  who: string;
  time: string;
  detail: Span[];
}

/** A worker or a reviewer has it. */
export function isBusy({ state, reviewer }: TaskProgress): boolean {
  return state === "working" || (state === "review" && reviewer !== null);
}

function isForYourReview({ state, reviewer }: TaskProgress): boolean {
  return state === "review" && reviewer === null;
}

/** For how long its agent has given no sign, once that is long enough to mark. */
export function silenceOf(task: TaskProgress, { now, printed }: Moment): number | null {
  if (!isBusy(task) || task.preparing) return null;
  const silence = now - Math.max(sinceOf(task), task.activity?.at ?? 0, printed?.get(task.id)?.at ?? 0);
  return silence > SILENT_AFTER_MS ? silence : null;
}

export function rowOf(task: TaskProgress, moment: Moment): TaskRow {
  const isIdle = task.state === "waiting" || task.state === "merged";
  return {
    name: moment.short(task.id),
    stage: stageOf(task),
    who: task.state === "waiting" ? "" : ((task.state === "review" ? (task.reviewer ?? "you") : task.agent) ?? ""),
    time: isIdle ? "" : lasting(moment.now - sinceOf(task)),
    detail: detailOf(task, moment),
  };
}

/** What a person must read before they can help it. */
export function troubleOf(task: TaskProgress): string | null {
  if (task.state === "asking") return task.question;
  return task.state === "failed" || task.state === "stopped" ? (task.steps.at(-1)?.setback?.reason ?? null) : null;
}

export function oneLine(text: string): string {
  return text.slice(0, 1000).replace(/\s+/g, " ").trim();
}

function sinceOf({ steps }: TaskProgress): number {
  return steps.at(-1)?.at ?? 0;
}

function stageOf(task: TaskProgress): Span {
  if (task.state === "working" && task.stopping) return caution("stopping");
  if (task.preparing) return "preparing";
  return isForYourReview(task) ? caution("review") : toned(task.state);
}

function detailOf(task: TaskProgress, moment: Moment): Span[] {
  const title = quiet(oneLine(task.title));
  const trouble = troubleOf(task);
  if (trouble !== null) return [oneLine(trouble)];
  if (isBusy(task)) {
    const silence = silenceOf(task, moment);
    const printed = moment.printed?.get(task.id);
    const doing = task.activity?.text ?? (task.preparing && printed && printed.at >= sinceOf(task) ? printed.line : "");
    return [
      silence === null ? "" : caution(`silent for ${lasting(silence)}: `),
      task.state === "working" && task.attempt > 1 ? quiet(`(attempt ${task.attempt}) `) : "",
      doing ? oneLine(doing) : title,
    ];
  }
  const wait = waitOf(task, moment);
  return wait ? [`${oneLine(wait)}: `, title] : [title];
}

function waitOf(task: TaskProgress, { run, short }: Moment): string | null {
  if (task.held) return "for the later tasks of its group";
  if (task.state === "delivered") return "for a reviewer";
  if (task.state !== "waiting" && task.state !== "sent-back") return null;
  if (task.hold) return task.hold.replace(/\.$/, "");
  const before = task.dependsOn.filter((id) => (taskOf(run, id)?.state ?? "merged") !== "merged");
  if (before.length > 0) return `after ${some(before.map(short))}`;
  const wanted = task.routed ? run.agents.filter(({ name }) => name === task.preferredAgent) : run.agents;
  const isLimited = (program: string): boolean => run.limits.some((each) => each.program === program && each.until);
  if (wanted.length > 0 && wanted.every(({ program }) => isLimited(program))) return "for the usage limit";
  return run.paused ? "paused" : "for its turn";
}
