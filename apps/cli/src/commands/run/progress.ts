import { queueOf, type RunLogEvent, type RunState, type TaskProgress, taskOf } from "@squad/run";
import type { RunEvent } from "@squad/team";
import { count, lasting, shortener, some } from "@squad/words";
import { type Block, caution, type Line, quiet, strong } from "../../output/blocks.ts";
import { isLive, LiveRegion } from "../../output/live.ts";
import { widthOf } from "../../output/render.ts";
import { toned } from "../team/words.ts";
import { needLines, needsView } from "./needs.ts";
import { spent } from "./spent.ts";

const REDRAW_MS = 250;
const SILENT_AFTER_MS = 120_000;

/** A line for each thing that happens and, on a terminal, a live line for each busy agent below them. */
export class RunProgress {
  readonly #region: LiveRegion;
  readonly #isLive: boolean;
  readonly #timer: NodeJS.Timeout | undefined;
  /** The last line that each task printed. */
  readonly #printed = new Map<string, { line: string; at: number }>();
  #run: RunState | undefined;
  #short = shortener([]);
  #nameWidth = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#region = new LiveRegion(stream);
    this.#isLive = isLive(stream);
    if (this.#isLive) this.#timer = setInterval(() => this.#region.show(this.#frame()), REDRAW_MS).unref();
  }

  readonly show = (event: RunLogEvent, run: RunState): void => {
    if (run.ids !== this.#run?.ids) this.#short = shortener(run.ids);
    if (run.agents !== this.#run?.agents) this.#nameWidth = Math.max(0, ...run.agents.map(({ name }) => widthOf(name)));
    const task = "task" in event ? taskOf(run, event.task) : undefined;
    const lines = task ? this.#aboutTask(event, task) : this.#aboutRun(event, run);
    this.#run = run;
    if (lines.length > 0) this.#region.say(lines);
  };

  readonly showOutput = (event: RunEvent): void => {
    if (event.type === "output") this.#printed.set(event.task, { line: event.line, at: Date.now() });
  };

  say(line: Line): void {
    this.#region.say([line]);
  }

  /** Lets `print` write lines that stay. */
  above(print: () => unknown): void {
    this.#region.above(print);
  }

  end(): void {
    clearInterval(this.#timer);
    this.#region.end();
  }

  #aboutRun(event: RunLogEvent, run: RunState): Line[] {
    switch (event.type) {
      case "started": {
        const left = run.tasks.filter(({ state }) => state !== "merged").length;
        const tasks = `${left < run.tasks.length ? `${left} of ` : ""}${count(run.tasks.length, "task")}`;
        const names = run.agents.map(({ name }) => name);
        const first: Line = [
          `Running ${tasks} on `,
          strong(run.branch),
          names.length > 0 ? ` with ${some(names, 8)}.` : ".",
        ];
        return [first, ...(run.paused ? [PAUSED] : []), ...(needsView(run) as Line[])];
      }
      case "merged":
        return event.tasks.map(({ task, agent }) => [this.#name(agent), toned("merged"), ` ${this.#short(task)}`]);
      case "base-checked":
        return event.passes ? [] : [[caution("The verify command already fails without any task's work.")]];
      case "requested":
        if (event.request.type === "pause") return [PAUSED];
        return event.request.type === "unpause" ? ["The run goes on."] : [];
      default:
        return [];
    }
  }

  #aboutTask(event: RunLogEvent, task: TaskProgress): Line[] {
    const [agent, name] = [this.#name(task.agent), this.#short(task.id)];
    switch (event.type) {
      case "attempt-started":
        this.#printed.delete(task.id);
        return this.#isLive ? [] : [[agent, `started ${name}: ${task.title}`]];
      case "sent-back":
        return [[agent, caution("sent back"), ` ${name}: ${event.setback.reason}`]];
      case "failed":
        return [[agent, toned("failed"), ` ${name}: ${event.setback.reason}`]];
      case "stopped":
        return [[agent, caution("stopped"), ` ${name}: ${event.reason}`]];
      case "held":
        return [[agent, `${name} fails verify for now, and will land with the later tasks of its group.`]];
      case "limited":
        return [
          [agent, caution("met a usage limit."), ` The next try is at ${new Date(event.until).toLocaleTimeString()}.`],
        ];
      case "asked":
        return needLines(task, name);
      case "review-started":
        return event.reviewer === null ? needLines(task, name) : [];
      default:
        return [];
    }
  }

  #name(agent: string | null): string {
    return (agent ?? "") + " ".repeat(Math.max(0, this.#nameWidth - widthOf(agent ?? "")) + 2);
  }

  #frame(): Block[] {
    const run = this.#run;
    if (!run || run.endedAt !== null) return [];
    const busy = run.tasks
      .filter(({ state, reviewer }) => state === "working" || (state === "review" && reviewer !== null))
      .map((task) => this.#liveLine(task));
    const names = (state: string): string =>
      some(
        queueOf(run).flatMap((task) => (task.state === state ? this.#short(task.id) : [])),
        6,
      );
    const queue = ["verifying", "queued"].flatMap((state) => (names(state) ? `${state} ${names(state)}` : []));
    const merged = run.tasks.filter(({ state }) => state === "merged").length;
    const tally = [`${merged} of ${run.tasks.length} merged`, spent(run.usage), run.paused && "paused"].filter(Boolean);
    const lines = [...busy.sort(), queue.join("; "), `${tally.join(", ")}. Ctrl-C stops the run and keeps the work.`];
    return lines.filter(Boolean).map((line) => [quiet(line.replace(/\s*\n\s*/g, " ").slice(0, 1000))]);
  }

  #liveLine({ id, title, state, agent, reviewer, attempt, preparing, activity, steps }: TaskProgress): string {
    const since = steps.at(-1)?.at ?? Date.now();
    const printed = this.#printed.get(id);
    const stage = state === "review" ? "reviewing" : preparing ? "preparing" : "working";
    const retry = attempt > 1 && stage === "working" ? ` (attempt ${attempt})` : "";
    const silence = Date.now() - Math.max(since, printed?.at ?? 0, activity?.at ?? 0);
    const silent = silence > SILENT_AFTER_MS ? `, silent for ${lasting(silence)}` : "";
    const detail =
      activity?.kind === "message" || !activity ? (printed?.line ?? activity?.text ?? title) : activity.text;
    const who = this.#name(state === "review" ? reviewer : agent);
    return `${who}${stage}${retry} ${this.#short(id)}, ${lasting(Date.now() - since)}${silent}: ${detail}`;
  }
}

const PAUSED: Line = "The run is paused. To go on: squad team unpause";
