import { classifyStatus, isPart, isTemplate, type Outline } from "@squad/formats/internal";
import type { Evidence, Problem, Rule } from "../rule.ts";
import { mainSpecOf, type Work } from "../works.ts";

export const statusMismatch: Rule<"status-mismatch"> = {
  name: "status-mismatch",
  meaning: "A status disagrees with the task boxes.",
  severity: "warning",
  advice: "Correct the status or the boxes. Until they agree, the spec may not count as finished.",
  find,
};

async function find({ works }: Evidence): Promise<Problem[]> {
  return works
    .filter(({ specs }) => specs.some(({ outline }) => outline.status))
    .filter(({ path, own }) => own.verdict !== "archived" && !isTemplate(path))
    .flatMap(mismatchOf);
}

function mismatchOf(work: Work): Problem[] {
  const stating = work.specs.filter(({ path, outline }) => outline.status && (!work.isBundle || isPart(path)));
  const spec = stating.length > 1 ? (stating.find(({ path }) => path === mainSpecOf(work)) ?? stating[0]) : stating[0];
  if (!spec?.outline.status) return [];
  const [status, line] = spec.outline.status;
  const kind = classifyStatus(status);
  const { own } = work;
  const open = own.open + own.ticked > 0 ? own.open : spec.outline.open;
  const problem = (boxes: string, weight: number): Problem[] => [
    { path: spec.path, line, message: `It says "${quoted(status)}", and ${boxes}.`, related: [work.path], weight },
  ];
  if (kind === "done" && open > 0) return problem(open === 1 ? "1 task is open" : `${open} tasks are open`, open);
  const saysUnfinished = kind === "active" || kind === "waiting" || (kind === "draft" && !isBoilerplate(spec.outline));
  return saysUnfinished && own.ticked > 0 && own.open === 0 ? problem("every task is ticked", 0) : [];
}

/** spec-kit's template says "Draft", and none of its commands ever changes that. */
function isBoilerplate({ status, specKit }: Outline): boolean {
  return status?.[0] === "Draft" && specKit === true;
}

/** Its first sentence, or as much of that as fits. */
function quoted(status: string): string {
  const [sentence = ""] = status.split(/\.\s/, 1);
  return sentence.length > 72 ? `${sentence.slice(0, 72).replace(/[\s\p{P}]+\S*$/u, "")}…` : sentence;
}
