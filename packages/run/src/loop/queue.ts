import type { RunStep, Setback } from "../state/events.ts";
import { indexOfTask, type RunState, type TaskProgress, taskOf } from "../state/state.ts";
import { queueOf } from "../state/views.ts";
import { ancestorsOf, heldUnder, isGivenUp, needsOf, withNeeds } from "./graph.ts";
import { sendBackOrFail } from "./send-back.ts";
import { onFailingBase } from "./setbacks.ts";

/** The queue's next step, if it is idle: a new batch, half of a failed one, or a verdict on its culprit. */
export function nextInQueue(run: RunState): RunStep[] {
  if (run.batch) return [];
  if (!run.suspects) {
    const units = nextUnits(run);
    return units.length > 0 ? [{ type: "batch-started", units }] : [];
  }
  const { units, setback } = run.suspects;
  if (units.length > 1) return [{ type: "batch-started", units: units.slice(0, Math.floor(units.length / 2)) }];
  if (!setback) return [{ type: "batch-started", units }];
  return needsBaseCheck(run) ? [] : [verdictOn(run, unitOf(run), setback)];
}

/** Before a task is first blamed, verify runs on the tip alone. */
export function needsBaseCheck(run: RunState): boolean {
  return !run.batch && run.suspects?.units.length === 1 && run.tipPasses === null && !waitsForGroup(run, unitOf(run));
}

function unitOf(run: RunState): TaskProgress[] {
  return (run.suspects?.units[0] ?? []).flatMap((id) => taskOf(run, id) ?? []);
}

/** Each queued task whose needs have merged or come before it, with the failing tests that it is to mend. */
function nextUnits(run: RunState): string[][] {
  const queued = queueOf(run);
  const held = run.tasks.filter((task) => task.held);
  const taken = new Set<TaskProgress>();
  const units: string[][] = [];
  for (const task of withNeeds(run, queued)) {
    if (task.state !== "queued" || task.held) continue;
    const under = withNeeds(run, [...heldUnder(run, task, held), ...needsOf(run, task)]);
    const missing = under.filter((other) => !taken.has(other));
    if (!missing.every((other) => other.held && other.group === task.group)) continue;
    const unit = [...missing, task];
    if (units.length > 0 && taken.size + unit.length > (run.rules.batch ?? Number.POSITIVE_INFINITY)) break;
    for (const member of unit) taken.add(member);
    units.push(unit.map(({ id }) => id));
  }
  return units;
}

function verdictOn(run: RunState, unit: TaskProgress[], setback: Setback): RunStep {
  const culprit = unit.at(-1) as TaskProgress;
  if (waitsForGroup(run, unit)) return { type: "held", task: culprit.id, setback };
  return sendBackOrFail(run, culprit, run.tipPasses === false ? onFailingBase(setback) : setback);
}

/** Tests that come first are expected to fail until the last task of their group is done. */
function waitsForGroup(run: RunState, unit: TaskProgress[]): boolean {
  const [first] = unit;
  if (!first || first.group === null || !(first.held || first.onlyTests)) return false;
  const start = Math.min(...unit.map(({ id }) => indexOfTask(run, id)));
  return run.tasks.slice(start + 1).some((task) => {
    if (task.group !== first.group || task.state === "merged" || task.held || unit.includes(task)) return false;
    return !isGivenUp(task) && !ancestorsOf(run, task).some(isGivenUp);
  });
}
