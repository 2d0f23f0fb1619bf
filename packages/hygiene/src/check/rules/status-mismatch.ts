import { classifyStatus, isPart, isTemplate } from "@squad/formats/internal";
import type { Problem, Rule } from "../rule.ts";
import { isFinished, mainSpecOf, type Work } from "../works.ts";

export const statusMismatch: Rule = async ({ works }) =>
  works.filter((work) => !work.archived && !isTemplate(work.path)).flatMap(mismatchOf);

function mismatchOf(work: Work): Problem[] {
  const stating = work.specs.filter(({ path, outline }) => outline.status && (!work.isBundle || isPart(path)));
  const spec = stating.find(({ path }) => path === mainSpecOf(work)) ?? stating[0];
  if (!spec?.outline.status) return [];
  const [status, line] = spec.outline.status;
  const open = work.open + work.ticked > 0 ? work.open : spec.outline.open;
  const found = { path: spec.path, line, related: [work.path] };
  if (classifyStatus(status) === "done" && open > 0) {
    return [
      {
        ...found,
        message: `It says "${status}", and ${open === 1 ? "1 task is" : `${open} tasks are`} open.`,
        weight: open,
      },
    ];
  }
  return classifyStatus(status) === "draft" && isFinished(work)
    ? [{ ...found, message: `It says "${status}", and every task is ticked.`, weight: 0 }]
    : [];
}
