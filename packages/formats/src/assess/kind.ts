import { folderOf, nameOf } from "@squad/paths";
import { conventionOfWork } from "../conventions/known.ts";
import { isTaskList } from "../conventions/names.ts";
import type { Subject } from "./signal.ts";
import type { Surroundings } from "./surroundings.ts";

/**
 * - `plan`: it sets out one job, so that it is done when the job is
 * - `spec`: it may as well describe how things are, so that only its own word can close it
 * - `other`: nothing says that it is a piece of work
 */
export type Kind = "plan" | "spec" | "other";

const DATED = /(^|\D)20\d\d-?[01]\d-?[0-3]\d(?!\d)/;
const PLAN_WORD = /\b(plan|proposal|story|prp)\b/;
// In `plan-editor.md`, a plan may be what the product deals in.
const ENDS_IN_PLAN = /\b(plan|proposal|story|prp)( v?\d+)*$|^(plan|proposal|story|prp) v?\d/;
const PLAN_OF_A_JOB =
  /\b(implementation|refactor(ing)?|migration|fix|cleanup|optimi[sz]ation|integration|upgrade) plan\b/;
const TITLE_OF_A_PLAN = /\bimplementation plan\b|^plan: /i;
const SPEC_WORD = /\b(spec|prd|tasks?|todo|brainstorm)\b/;
const SPEC_FOLDER = /(^|\/)\.?(specs?|tasks|proposals|prds?|planning|issues|tickets|epics)(\/|$)/i;
const ALWAYS_OPEN =
  /\b(test(ing)?|recovery|response|continuity|pricing|subscription|business|master|lesson|rollback|query|execution) plan\b|^plan$/;

// Several signals ask for the same name in a row.
let last = { path: "", words: "" };

/** A file's name in lower-case words: `FIX_Complete-v2.md` is "fix complete v2". */
export function wordsOf(path: string): string {
  if (path !== last.path) {
    const stem = nameOf(path).replace(/\.(md|markdown)$/i, "");
    last = { path, words: plainWords(stem.replace(/([a-z])([A-Z])/g, "$1 $2")) };
  }
  return last.words;
}

export function plainWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

export function isDated(path: string): boolean {
  return DATED.test(nameOf(path));
}

export function kindOf({ path, isBundle, specs }: Subject, { conventions, isInSpecFolder }: Surroundings): Kind {
  if (isBundle) {
    const hasTasks = specs.some((spec) => isTaskList(spec.path) || /plan\.md$/i.test(spec.path));
    return hasTasks || /^\d/.test(nameOf(path)) ? "plan" : "spec";
  }
  const { steps, open = 0, ticked = 0, files = [] } = specs[0]?.outline ?? {};
  const hasSteps = steps === true || open + ticked > 0 || files.length > 0;
  const isWork = conventionOfWork(conventions, path) !== undefined;
  if (isWork && (hasSteps || isDated(path))) return "plan";
  const words = wordsOf(path);
  const isCalledPlan =
    ((steps || isWork || isDated(path) ? PLAN_WORD : ENDS_IN_PLAN).test(words) ||
      TITLE_OF_A_PLAN.test(specs[0]?.title ?? "")) &&
    !ALWAYS_OPEN.test(words);
  if (isCalledPlan && (hasSteps || isWork || PLAN_OF_A_JOB.test(words))) return "plan";
  if (isWork) return "spec";
  if (isInSpecFolder(path) || SPEC_FOLDER.test(folderOf(path)))
    return isDated(path) || open + ticked > 0 || files.length > 0 ? "plan" : "spec";
  return isCalledPlan || (SPEC_WORD.test(words) && hasSteps && words.includes(" ")) ? "spec" : "other";
}
