import type { Cause, Setback } from "../state/events.ts";
import { someOf } from "../state/views.ts";

const LONGEST_QUOTE = 200;
const NAMES_A_FAULT =
  /\b(error|fatal|fail(s|ed|ure)?|exception|panic|denied|refused|cannot|not ok|not found|quota|invalid)\b|Error\b|[✖✗×]/i;
/** Tests that passed, totals, pointers to logs and the frames of a stack. */
const SAYS_NOTHING =
  /^(at |npm (error|ERR!) (A complete log|code|path|command|Lifecycle|workspace|location)|ELIFECYCLE|Node\.js v|[#ℹ✔✓] |ok |PASS |throw |[\W_]*$)|\b0 (fail|error)/;

const setback = (cause: Cause, reason: string, advice: string, output = ""): Setback => ({
  cause,
  reason,
  advice,
  output,
});

/** `how` goes on from a subject, as in "exited with status 1." */
export const setbacks = {
  worker: (how: string, output: string): Setback =>
    setback("worker", `The worker ${how}${causeIn(output)}`, "Finish the task.", output),

  preparation: (step: string, how: string, output: string): Setback =>
    setback("worker", `The ${step} command ${how}${causeIn(output)}`, "If your work is the cause, mend it.", output),

  /** Squad's own step went wrong, such as a git command. */
  fault: (cause: Cause, message: string): Setback => setback(cause, message, "Go on with the task."),

  noChange: (lastWords: string | null): Setback =>
    setback(
      "no-change",
      `The worker changed nothing.${lastWords ? ` It said: ${oneLine(lastWords).slice(-2 * LONGEST_QUOTE)}` : ""}`,
      "Do the task, or report as the rules say why you cannot or need not. Files that git ignores do not count.",
    ),

  onlyIgnored: (files: string[]): Setback =>
    setback(
      "no-change",
      `The worker changed nothing that can be merged: git ignores ${someOf(files)}.`,
      "If that belongs in git, change the ignore rule. If not, report as the rules say that nothing needs changing: a copy is kept.",
    ),

  unreadable: (output: string): Setback =>
    setback("worker", "Some files could not be committed.", "Make them readable, or remove them.", output),

  nestedRepository: (folders: string[]): Setback =>
    setback(
      "worker",
      `${someOf(folders)} is a git repository of its own, so its files cannot be merged.`,
      "Delete the .git inside it, and run `git rm --cached` on the folder.",
    ),

  submodule: (folders: string[]): Setback =>
    setback(
      "worker",
      `${someOf(folders)} is a submodule, so what is written in it cannot be merged.`,
      "Do the task outside it, or leave it for a run in the submodule's own repository.",
    ),

  scope(refused: { file: string; owner: string | null }[], copies: string): Setback {
    const files = refused.map(({ file, owner }) => (owner ? `${file} (which ${owner} declares)` : file));
    const advice = `They have been put back, and your versions are in ${copies}. Finish the task without changing them.`;
    return setback("scope", `It changed files that are not its own: ${someOf(files)}.`, advice, files.join("\n"));
  },

  conflict: (files: string[]): Setback => ({
    ...setback(
      "conflict",
      `It conflicts with merged work in ${someOf(files)}.`,
      "Resolve the conflicts, keeping what both sides meant.",
    ),
    files,
  }),

  undermined: (): Setback => ({
    ...setback(
      "conflict",
      "The work that it was built on has been rewritten or dropped.",
      "Your folder now holds your own changes on the present work. Make them fit.",
    ),
    files: [],
  }),

  markers: (files: string[]): Setback =>
    setback(
      "conflict",
      `Conflict markers are left in ${someOf(files)}.`,
      "Resolve the conflicts, and remove the markers.",
    ),

  unmarked: (files: string[]): Setback =>
    setback(
      "conflict",
      `The conflict in ${someOf(files)} is still open.`,
      "Git leaves no markers in such a file. Write it anew, with what both sides meant, or delete it if it should go.",
    ),

  verify: (step: string, how: string, output: string): Setback =>
    setback(
      "verify",
      `On the merged result, the ${step} command ${how}${causeIn(output)}`,
      "Your folder now holds that result. Make it pass.",
      output,
    ),

  changes: (reviewer: string, what: string): Setback =>
    setback("review", `${reviewer} asks for changes: ${oneLine(what).slice(0, LONGEST_QUOTE)}`, "Make them.", what),

  noVerdict: (reviewer: string, how: string, output: string): Setback =>
    setback("review", `It is not approved: ${reviewer} ${how}${causeIn(output)}`, "", output),
};

export function onFailingBase(failure: Setback): Setback {
  return {
    ...failure,
    reason: `Verify was already failing without this task's work. ${failure.reason}`,
    advice: "The fault may lie outside your task. Mend it if you can, and else ask.",
  };
}

/** The first line that names a fault, as what follows is mostly its echo. Else the last line. */
function causeIn(output: string): string {
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, LONGEST_QUOTE))
    .filter(Boolean);
  const telling = lines.filter((line) => !SAYS_NOTHING.test(line));
  const line = telling.find((each) => NAMES_A_FAULT.test(each)) ?? telling.at(-1) ?? lines.at(-1);
  return line ? ` It said: ${line}` : "";
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
