import type { RunStep } from "@squad/run";

// Each task after a parallel phase depends on all of that phase. So that the log stays as long as the list, a stored
// `dependsOn` may be a number: the place of an earlier task of the same step that has the same one.

const LONGEST_REPEATED = 20;

export function packStep(step: RunStep): object {
  if (step.type !== "planned") return step;
  const places = new Map<readonly string[], number>();
  const tasks = step.tasks.map((task, place) => {
    const first = places.get(task.dependsOn);
    if (first === undefined && task.dependsOn.length > LONGEST_REPEATED) places.set(task.dependsOn, place);
    return first === undefined ? task : { ...task, dependsOn: first };
  });
  return { ...step, tasks };
}

export function unpackStep(stored: unknown): RunStep {
  const step = stored as RunStep;
  if (step.type !== "planned") return step;
  const tasks = step.tasks.map((task) =>
    typeof task.dependsOn === "number" ? { ...task, dependsOn: step.tasks[task.dependsOn]?.dependsOn ?? [] } : task,
  );
  return { ...step, tasks };
}
