import type { TaskProgress } from "../state/state.ts";
import type { Beginning } from "../workspace/index.ts";
import { disarmMarkers } from "./markers.ts";

/** The most characters of each part, so that one long text cannot crowd the others out. */
const BUDGETS = {
  text: 60_000,
  spec: 100_000,
  goal: 8000,
  charter: 8000,
  decisions: 16_000,
  output: 16_000,
  diff: 200_000,
  contextFiles: 4000,
  notes: 4000,
};

/** What is known of a task outside the run. */
export interface TaskBrief {
  /** All that its author wrote, besides the title. */
  text: string;
  /** `text` is as in the user's checkout. With `isList`, the task is one of several in it. */
  spec: { path: string; text: string | null; isList: boolean } | null;
  /** Of its epic or group. */
  goal: string | null;
  /** The other files of its spec's bundle. */
  contextFiles: string[];
  charter: string | null;
  decisions: string | null;
}

export function writePrompt(task: TaskProgress, brief: TaskBrief, { verifies }: { verifies: boolean }): string {
  const rules = [
    "Do this one task, in the current folder. Others work on other tasks at the same time, each in a folder of their own.",
    task.files.length > 0
      ? `Change only these files:\n${task.files.map((file) => `  - ${file}`).join("\n")}`
      : "The task names no files. Change only what it needs.",
    "Leave your changes in the folder. Do not commit, switch branch, push or close the task: that is done for you.",
    "Do not use git stash: all folders share one, and you could take or lose someone else's changes.",
    brief.spec?.isList && `Do not tick the task's box in ${brief.spec.path}: that is done too.`,
    verifies && "The work is merged only if the project's checks pass on the result.",
    "To record a decision that others should follow, write it to a new Markdown file in .squad/decisions/inbox/.",
  ];
  const reports = [
    "If you cannot go on without an answer, write `SQUAD-QUESTION: <your question>` and stop. Your work is kept.",
    "If nothing needs changing, write `SQUAD-NO-CHANGE: <why>`. Without it, a task that changes nothing is not done.",
    "For each piece of further work that you find, write `SQUAD-FOLLOW-UP: <a title>`, and leave that work alone.",
  ];
  const { setback } = task;
  return joined([
    `# Task ${task.id}: ${task.title}`,
    within(brief.text, BUDGETS.text),
    `## Rules\n${bullets(rules)}`,
    `## How to report\nEnd with a short summary of what you did. Each of these goes at the start of a line of its own, at the end of your answer.\n${bullets(reports)}`,
    ...background(brief),
    setback && `## Why the last attempt was sent back\n${setback.reason} ${setback.advice}`,
    setback?.output && fenced(setback.output.slice(-BUDGETS.output)),
    task.notes.length > 0 &&
      `## What the person in charge was told of earlier attempts\n${within(bullets(task.notes), BUDGETS.notes)}`,
    messagesTo(task),
    task.question && `## Your question\nNobody has answered it yet: ${task.question}`,
  ]);
}

/** What only the worktree can tell. */
export function describeFolder(
  { continues, conflicts, unmarked, setupFailure }: Beginning & { kind: "ready" },
  output: string,
): string {
  return joined([
    continues && "## Earlier work\nThe folder holds what an earlier attempt at this task left. Go on from there.",
    conflicts.length > 0 &&
      `## Conflicts to resolve\nNewer work was merged into your folder, and these files conflict:\n${fenced(conflicts.join("\n"))}`,
    unmarked.length > 0 &&
      `Git leaves no markers in these. Each must be written anew, with both sides' changes, or deleted if it should go:\n${fenced(unmarked.join("\n"))}`,
    setupFailure &&
      `## The folder is not ready\nThe ${setupFailure.step} command ${setupFailure.cause} If earlier work is the cause, mend it.\n${fenced(output)}`,
  ]);
}

export function writeReviewPrompt(task: TaskProgress, brief: TaskBrief, diff: string): string {
  const rules = [
    "Review the change below, which another agent made for this task. The current folder holds the result.",
    "Change nothing: whatever you write here is dropped.",
    "If it does the task and should be merged, end your answer with a line that says `SQUAD-APPROVE`.",
    "If not, end with a line that starts `SQUAD-CHANGES: <what must change>`. Its worker gets that line and those after it.",
  ];
  return joined([
    `# Review of task ${task.id}: ${task.title}`,
    within(brief.text, BUDGETS.text),
    `## Rules\n${bullets(rules)}`,
    ...background(brief),
    messagesTo(task),
    task.summary && `## What its worker said\n${fenced(task.summary)}`,
    `## The change\n${diff ? fenced(within(diff, BUDGETS.diff)) : "No file was changed."}`,
  ]);
}

function background({ spec, goal, contextFiles, charter, decisions }: TaskBrief): (string | null | false)[] {
  const heading = spec?.isList ? "The list that it is from, for context" : "Its spec";
  return [
    goal && `## The goal that it serves\n${within(goal, BUDGETS.goal)}`,
    spec && `## ${heading}: ${spec.path}${spec.text === null ? "" : `\n${fenced(within(spec.text, BUDGETS.spec))}`}`,
    contextFiles.length > 0 && `## Files to read for context\n${within(bullets(contextFiles), BUDGETS.contextFiles)}`,
    charter && `## Your charter\n${fenced(within(charter, BUDGETS.charter))}`,
    decisions && `## The team's decisions\n${fenced(decisions.slice(-BUDGETS.decisions))}`,
  ];
}

function messagesTo({ messages }: TaskProgress): string | false {
  const said = messages.map(({ text, question }) =>
    question ? `The question: ${question}\nThe answer: ${text}` : text,
  );
  return said.length > 0 && `## From the person in charge, oldest first\n${said.join("\n\n")}`;
}

function joined(sections: (string | null | false | undefined)[]): string {
  const text = sections.filter(Boolean).join("\n\n");
  return text && disarmMarkers(`${text}\n`);
}

function bullets(items: (string | false | undefined)[]): string {
  return items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");
}

function within(text: string, budget: number): string {
  const left = text.length - budget;
  return left > 0 ? `${text.slice(0, budget)}\n[${left} more characters are left out]` : text;
}

function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
