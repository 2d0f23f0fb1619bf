import { needsPerson, queueOf, type RunState, type TaskProgress } from "@squad/run";
import { isOverBudget } from "@squad/run/internal";
import { lasting, some } from "@squad/words";
import { caution, type Line, quiet, type Span, strong } from "../../output/blocks.ts";
import type { Room } from "../../output/live.ts";
import { widthOf, wrap } from "../../output/render.ts";
import { spent } from "./spent.ts";
import { isBusy, type Moment, oneLine, rowOf, silenceOf, type TaskRow, troubleOf } from "./task-row.ts";

const FEWEST_ROWS = 10;
const MOST_TROUBLE_LINES = 6;
/** Below this width, a row leaves out who has the task and for how long. */
const WIDE = 60;
const DAY_MS = 86_400_000;

/** What needs a person, then what is under way, what waits and what has merged. Each part keeps the plan's order. */
export function inOrder(moment: Moment): TaskProgress[] {
  const needy = new Set(needsPerson(moment.run));
  const parts: TaskProgress[][] = [[], [], [], [], [], [], []];
  const partOf = (task: TaskProgress): number => {
    if (needy.has(task)) return task.state === "failed" ? 1 : 0;
    if (isBusy(task)) return silenceOf(task, moment) === null ? 3 : 2;
    return task.state === "merged" ? 6 : task.state === "waiting" ? 5 : 4;
  };
  for (const task of moment.run.tasks) parts[partOf(task)]?.push(task);
  return parts.flat();
}

/** A run in at most `room.rows` lines. The picked task's row is the last thing to be left out. */
export function board(moment: Moment, picked: TaskProgress | undefined, room: Room): Line[] {
  const tasks = inOrder(moment);
  const begun = tasks.filter(({ state }) => state !== "waiting" && state !== "merged").length;
  const head = room.rows > 2 ? [headline(moment)] : [];
  const spare = Math.max(0, room.rows - head.length - Math.min(tasks.length, 3));
  const notes = notesOf(moment, room).slice(0, spare);
  const trouble = picked ? troubleLines(picked, moment, room).slice(0, spare - notes.length) : [];
  const height = Math.min(room.rows - head.length - notes.length - trouble.length, Math.max(FEWEST_ROWS, begun + 3));
  return [...head, ...list(tasks, picked, moment, { ...room, rows: Math.max(1, height) }), ...notes, ...trouble];
}

/** The time of day, with the date if it is far off, and how long it is until then. */
export function timeAhead(time: number, now: number): string {
  const date = new Date(time);
  return `${time - now < DAY_MS ? date.toLocaleTimeString() : date.toLocaleString()} (in ${lasting(time - now)})`;
}

function headline({ run, now }: Moment): Line {
  const merged = run.tasks.filter(({ state }) => state === "merged").length;
  const budget = run.rules.budget;
  const limit = budget && ("usd" in budget ? `$${budget.usd}` : `${budget.tokens.toLocaleString("en-US")} tokens`);
  const facts = [lasting(now - run.startedAt), spent(run), limit && `budget ${limit}`].filter(Boolean);
  const state = run.stopping ? "Stopping. " : run.paused ? "Paused. " : "";
  return [caution(state), strong(`${merged} of ${run.tasks.length} merged`), quiet(`, ${facts.join(", ")}`)];
}

function list(tasks: TaskProgress[], picked: TaskProgress | undefined, moment: Moment, room: Room): Line[] {
  const isCut = tasks.length > room.rows && room.rows > 1;
  const height = room.rows - Number(isCut);
  const first = Math.max(0, (picked ? tasks.indexOf(picked) : 0) + 1 - height);
  const shown = tasks.slice(first, first + height);
  const rows = shown.map((task) => rowOf(task, moment));
  const textOf = (span: Span): string => (typeof span === "string" ? span : span.text);
  const columns = (["name", "stage", "who", "time"] as const)
    .slice(0, room.columns < WIDE ? 2 : 4)
    .map((key) => ({ key, width: Math.max(LEAST_WIDTHS[key], ...rows.map((row) => widthOf(textOf(row[key])))) }));
  const cells = (row: TaskRow): Span[] =>
    columns.flatMap(({ key, width }) => [row[key], " ".repeat(width - widthOf(textOf(row[key])) + 2)]);
  const lines = rows.map((row, index): Line => {
    const isPicked = shown[index] === picked;
    const [, ...rest] = cells(row);
    return [isPicked ? strong(`> ${row.name}`) : `  ${row.name}`, ...rest, ...row.detail];
  });
  const below = tasks.length - first - shown.length;
  const hidden = [first > 0 && `${first} above`, below > 0 && `${below} below`].filter(Boolean).join(" and ");
  return isCut ? [...lines, quiet(`  and ${hidden}`)] : lines;
}

/** So that the columns stand still as stages and times change. */
const LEAST_WIDTHS = { name: 0, stage: "verifying".length, who: 0, time: "59s".length };

function notesOf({ run, now, short }: Moment, { columns }: Room): Line[] {
  const limits = run.limits.flatMap(({ program, until }) =>
    until === null ? [] : `${program || "The team"} is at a usage limit until ${timeAhead(until, now)}.`,
  );
  const warnings = [
    ...limits,
    isOverBudget(run) && "The budget is spent, so nothing more starts.",
    run.halted,
    run.agents.length === 0 && !run.stopping && "Waiting for workers. On another machine: squad worker",
    waitsForPerson(run) && `The run waits for you until ${timeAhead(run.lastDeliveryAt + run.rules.wait, now)}.`,
  ].flatMap((text) => (text ? wrap(text, columns).map(caution) : []));
  const queue = queueOf(run);
  const named = (state: string, label: string): string[] => {
    const names = queue.flatMap((task) => (task.state === state ? short(task.id) : []));
    return names.length > 0 ? [`${label}${some(names, 6)}`] : [];
  };
  const stages = [...named("verifying", "verifying "), ...named("queued", "next ")];
  return stages.length > 0 ? [...warnings, quiet(`Queue: ${stages.join("; ")}`)] : warnings;
}

function waitsForPerson(run: RunState): boolean {
  const isMoving = run.batch !== null || run.tasks.some(isBusy);
  return !isMoving && !run.paused && !run.stopping && needsPerson(run).some(({ state }) => state !== "failed");
}

/** The picked task's title and, where its row may cut that short, its question or the reason that it failed. */
function troubleLines(task: TaskProgress, { short }: Moment, { columns }: Room): Line[] {
  const trouble = oneLine(troubleOf(task) ?? "");
  const isCut = widthOf(trouble) > columns - widthOf(short(task.id)) - (columns < WIDE ? 17 : 36);
  const lines = trouble && isCut ? wrap(trouble, columns).slice(0, MOST_TROUBLE_LINES) : [];
  return [quiet(`${short(task.id)}: ${oneLine(task.title)}`), ...lines];
}
