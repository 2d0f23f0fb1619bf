import type { TaskProgress } from "@squad/run";
import { awaitsApproval } from "@squad/run/internal";
import { command, type Line, quiet } from "../../output/blocks.ts";
import { widthOf } from "../../output/render.ts";
import { type Moment, silenceOf } from "./task-row.ts";

export type KeyHint = [key: string, does: string];

export const PAGER_KEYS: KeyHint[] = [
  ["↑↓", "scroll"],
  ["Space", "next page"],
  ["b", "page back"],
  ["q", "close"],
];

export const EDITOR_KEYS: KeyHint[] = [
  ["Enter", "send"],
  ["Esc", "cancel"],
];

/** The keys that fit this task, the most useful first. */
export function keysFor(moment: Moment, task: TaskProgress | undefined, leaving: KeyHint): KeyHint[] {
  const { run } = moment;
  const state = task?.state;
  const hints: (KeyHint | false)[] = [
    state === "asking" && ["Enter", "answer"],
    task !== undefined && awaitsApproval(task) && ["a", "approve"],
    (state === "failed" || state === "stopped") && ["r", "retry"],
    task?.state === "working" && silenceOf(task, moment) !== null && ["r", "restart"],
    run.paused && ["p", "unpause"],
    ["↑↓", "pick"],
    state !== "asking" && ["t", "tell"],
    ["d", "diff"],
    ["l", "logs"],
    state !== "merged" && state !== "failed" && state !== "stopped" && ["s", "stop"],
    !run.paused && ["p", "pause"],
    leaving,
    ["?", "keys"],
  ];
  return hints.filter((hint) => hint !== false);
}

/** As many as fit on one line, and always the last. */
export function hintLine(hints: KeyHint[], columns: number): Line {
  const width = widthOf(hints.map((hint) => hint.join(" ")).join("  "));
  if (width > columns && hints.length > 1) return hintLine(hints.toSpliced(-2, 1), columns);
  return hints.flatMap(([key, does], index) => [command(index > 0 ? `  ${key}` : key), quiet(` ${does}`)]);
}

export function allKeys(own: KeyHint[]): Line[] {
  const keys: KeyHint[] = [
    ["↑↓ k j", "pick a task"],
    ["t Enter", "tell it something, or answer it"],
    ["r", "retry it, or restart it if it hangs"],
    ["a", "approve it"],
    ["s", "stop it, and keep its work"],
    ["d", "show its diff"],
    ["l", "follow its log"],
    ["p", "pause or unpause the run"],
    ["S", "stop the run, and keep its work"],
    ...own,
  ];
  return keys.map(([key, does]) => [command(key.padEnd(9)), does]);
}
