import type { Project } from "@squad/project";
import {
  type RunAgent,
  type RunLogEvent,
  type RunState,
  type SteeringRequest,
  type TaskProgress,
  taskOf,
} from "@squad/run";
import type { RunEvent } from "@squad/team";
import { count, shortener, some } from "@squad/words";
import { caution, type Line, quiet, strong } from "../../output/blocks.ts";
import { isLive, LiveRegion } from "../../output/live.ts";
import { widthOf } from "../../output/render.ts";
import { toned } from "../team/words.ts";
import { timeAhead } from "./board.ts";
import { RunControls } from "./controls.ts";
import { needLines, needsView } from "./needs.ts";
import { type Moment, oneLine } from "./task-row.ts";

const REDRAW_MS = 250;
const NO_VERIFY = "No test is run on the work. For that, give --verify or set team.verify.";

/** A line for each thing that happens and, on a terminal, the run's board below them. */
export class RunProgress {
  readonly #region: LiveRegion;
  readonly #isLive: boolean;
  #controls: RunControls | undefined;
  #timer: NodeJS.Timeout | undefined;
  /** The last line that each task printed. */
  readonly #printed = new Map<string, { line: string; at: number }>();
  #run: RunState | undefined;
  #short = shortener([]);
  #nameWidth = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#region = new LiveRegion(stream);
    this.#isLive = isLive(stream);
  }

  /** On a terminal, shows the board once the run has started. `stop` is for Ctrl-C. */
  begin(project: Project, stop: () => void): void {
    if (!this.#isLive) return;
    this.#controls = new RunControls(this.#region, {
      project,
      moment: (): Moment | undefined => this.#moment(),
      redraw: this.#redraw,
      ownKeys: [["Ctrl-C", "stop the run"]],
      onOwnKey(key): void {
        if (key === "ctrl-c") stop();
      },
    });
    this.#timer = setInterval(this.#redraw, REDRAW_MS).unref();
  }

  readonly show = (event: RunLogEvent, run: RunState): void => {
    if (run.ids !== this.#run?.ids) this.#short = shortener(run.ids);
    if (run.agents !== this.#run?.agents) this.#nameWidth = Math.max(0, ...run.agents.map(({ name }) => widthOf(name)));
    if (event.type === "started") this.#controls?.open();
    if (run.stopping || run.endedAt !== null) this.#endKeys();
    const task = "task" in event ? taskOf(run, event.task) : undefined;
    const lines = task ? this.#aboutTask(event, task) : this.#aboutRun(event, run);
    this.#run = run;
    if (lines.length > 0) this.#region.say(lines);
  };

  readonly showOutput = (event: RunEvent): void => {
    if (event.type === "output") this.#printed.set(event.task, { line: event.line, at: Date.now() });
  };

  /** As of the last event. */
  get run(): RunState | undefined {
    return this.#run;
  }

  say(line: Line): void {
    this.#region.say([line]);
  }

  /** Lets `print` write lines that stay. */
  above(print: () => unknown): void {
    this.#region.above(print);
  }

  end(): void {
    clearInterval(this.#timer);
    this.#endKeys();
    this.#region.end();
  }

  #aboutRun(event: RunLogEvent, run: RunState): Line[] {
    switch (event.type) {
      case "started": {
        const left = run.tasks.filter(({ state }) => state !== "merged").length;
        const tasks = `${left < run.tasks.length ? `${left} of ` : ""}${count(run.tasks.length, "task")}`;
        const names = run.agents.map(withProgram);
        const first: Line = [
          `Running ${tasks} on `,
          strong(run.branch),
          names.length > 0 ? ` with ${some(names, 8)}.` : ".",
        ];
        return [
          first,
          ...(this.#isLive ? [quiet(checksOf(run))] : []),
          ...(run.paused ? [this.#paused()] : []),
          ...(needsView(run) as Line[]),
        ];
      }
      case "merged":
        return event.tasks.map(({ task, agent }) => [this.#name(agent), toned("merged"), ` ${this.#short(task)}`]);
      case "base-checked":
        return event.passes ? [] : [[caution("The verify command already fails without any task's work.")]];
      case "requested":
        return this.#aboutRequest(event.request);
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
          [
            agent,
            caution(`met a usage limit${event.program && ` of ${event.program}`}.`),
            ` The next try is at ${timeAhead(event.until, event.at)}.`,
          ],
        ];
      case "asked":
        return this.#needLines(task, name);
      case "review-started":
        return event.reviewer === null ? this.#needLines(task, name) : [];
      default:
        return [];
    }
  }

  #name(agent: string | null): string {
    return (agent ?? "") + " ".repeat(Math.max(0, this.#nameWidth - widthOf(agent ?? "")) + 2);
  }

  #moment(): Moment | undefined {
    const run = this.#run;
    if (!run?.startedAt || run.endedAt !== null) return undefined;
    return { run, now: Date.now(), short: this.#short, printed: this.#printed };
  }

  readonly #redraw = (): void => {
    const lines = this.#controls?.lines({ ...this.#region.room, rows: Math.max(1, this.#region.room.rows - 1) }) ?? [];
    this.#region.show(lines.length > 0 && this.#moment() ? ["", ...lines] : []);
  };

  #endKeys(): void {
    for (const line of this.#controls?.close() ?? []) this.say(line);
  }

  /** With keys, the commands for another terminal are left out. */
  #needLines(task: TaskProgress, name: string): Line[] {
    if (!this.#controls?.hasKeys) return needLines(task, name);
    return task.state === "asking" ? needLines(task, name).slice(0, 1) : [[caution(`${name} waits for your review.`)]];
  }

  #aboutRequest(request: SteeringRequest): Line[] {
    if (request.type === "pause") return [this.#paused()];
    if (request.type === "unpause") return ["The run goes on."];
    if (request.type !== "tell" || !this.#isLive) return [];
    return [quiet(`You told ${this.#short(request.task)}: ${oneLine(request.text)}`)];
  }

  #paused(): Line {
    return `The run is paused.${this.#controls?.hasKeys ? "" : " To go on: squad team unpause"}`;
  }
}

function withProgram({ name, program }: RunAgent): string {
  return program ? `${name} (${program})` : name;
}

function checksOf({ rules: { review, verifies } }: RunState): string {
  const [first] = review?.by === "worker" ? review.reviewers : [];
  const reviewer = review && (first ? first.program || "the reviewer" : "you");
  const checks = [reviewer && `reviewed by ${reviewer}`, verifies && "verified"].filter(Boolean).join(" and ");
  return `${checks ? `Each task is ${checks} before it merges.` : ""} ${verifies ? "" : NO_VERIFY}`.trim();
}
