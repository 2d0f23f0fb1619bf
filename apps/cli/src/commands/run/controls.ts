import { createReadStream, existsSync, statSync } from "node:fs";
import { messageOf } from "@squad/errors";
import type { Project } from "@squad/project";
import { type SteeringRequest, type TaskProgress, taskOf } from "@squad/run";
import { awaitsApproval } from "@squad/run/internal";
import { squadCommand } from "@squad/words";
import { caution, command, good, type Line, strong } from "../../output/blocks.ts";
import { Keyboard } from "../../output/keyboard.ts";
import { LineEditor } from "../../output/line-editor.ts";
import type { LiveRegion, Room } from "../../output/live.ts";
import { wrap } from "../../output/render.ts";
import { board, inOrder } from "./board.ts";
import { allKeys, EDITOR_KEYS, hintLine, type KeyHint, keysFor, PAGER_KEYS } from "./key-help.ts";
import { Pager } from "./pager.ts";
import { steeredLine } from "./steer.ts";
import type { Moment } from "./task-row.ts";

const NOTICE_MS = 6000;
const GO_ON = "Go on with the task from where you are.";

export interface ControlsOptions {
  project: Pick<Project, "steer" | "runDiff" | "runTask">;
  /** The run as it is, or nothing if none is under way. */
  moment(): Moment | undefined;
  redraw(): void;
  /** The keys that the command acts on itself, for the help. The first is the way out. */
  ownKeys: [KeyHint, ...KeyHint[]];
  onOwnKey(key: string): void;
}

/** Each holds its own run and task, since the list may change while a person reads or types. */
type Mode =
  | { kind: "list" | "help" }
  | { kind: "confirm"; run: string; question: string; request: SteeringRequest }
  | { kind: "tell"; run: string; task: string; name: string }
  | { kind: "page"; pager: Pager };

/** A run's board, with a key for each steering command. */
export class RunControls {
  readonly #keyboard: Keyboard;
  readonly #editor: LineEditor;
  #mode: Mode = { kind: "list" };
  /** Until a person picks a task, and again once that has merged, the first row is picked. */
  #picked: { id: string; wasMerged: boolean } | undefined;
  #notice: { text: string; isFault: boolean; until: number } | undefined;

  constructor(
    region: LiveRegion,
    private readonly options: ControlsOptions,
  ) {
    this.#keyboard = new Keyboard(region, (key) => {
      this.#press(key);
      options.redraw();
    });
    this.#editor = new LineEditor(region, {
      prompt: "> ",
      multiline: true,
      onEnter: (text): void => this.#endTelling(text),
      onCancel: (): void => this.#endTelling(""),
      onEnd: (): void => this.#endTelling(""),
    });
  }

  get hasKeys(): boolean {
    return this.#keyboard.isOpen || this.#mode.kind === "tell";
  }

  open(): void {
    if (this.#mode.kind !== "tell") this.#keyboard.open();
  }

  /** Gives the terminal back. A message that was still being typed is returned as a command that sends it. */
  close(): Line[] {
    const [mode, { text }] = [this.#mode, this.#editor];
    this.#mode = { kind: "list" };
    this.#editor.close();
    this.#editor.clear();
    this.#keyboard.close();
    if (mode.kind !== "tell" || text.trim() === "") return [];
    return [["Your message was not sent. To send it: ", command(squadCommand("team", "tell", mode.name, text))]];
  }

  /** Empty if there is no run, and the person has nothing open. */
  lines(room: Room): Line[] {
    const mode = this.#mode;
    const { columns } = room;
    const moment = this.options.moment();
    const picked = moment && this.hasKeys ? this.#pickedIn(moment) : undefined;
    const above = (foot: Line[]): Line[] => {
      const rows = Math.max(1, room.rows - foot.length);
      return [...(moment ? board(moment, picked, { columns, rows }) : []), ...foot];
    };
    switch (mode.kind) {
      case "page":
        return [...mode.pager.lines({ columns, rows: Math.max(1, room.rows - 1) }), hintLine(PAGER_KEYS, columns)];
      case "help":
        return [...allKeys(this.options.ownKeys).slice(0, room.rows - 1), hintLine([["q", "close"]], columns)];
      case "confirm":
        return above(wrap(`${mode.question} y/n`, columns).map(caution));
      case "tell": {
        const heading = picked?.state === "asking" ? `Your answer to ${mode.name}` : `Your message to ${mode.name}`;
        const foot = [[strong(heading), "  ", ...[hintLine(EDITOR_KEYS, columns)].flat()]];
        const rows = Math.max(1, room.rows - 2 - Math.ceil(this.#editor.text.length / columns));
        return [...(moment ? board(moment, picked, { columns, rows }) : []), ...foot];
      }
      case "list": {
        const notice = this.#notice && Date.now() < this.#notice.until ? this.#notice : undefined;
        const said = notice ? wrap(notice.text, columns).map(notice.isFault ? caution : good) : [];
        if (!moment) return said;
        if (!this.hasKeys) return above([]);
        return above([...said.slice(0, 3), hintLine(keysFor(moment, picked, this.options.ownKeys[0]), columns)]);
      }
    }
  }

  #pickedIn(moment: Moment): TaskProgress | undefined {
    if (this.#mode.kind === "tell") return taskOf(moment.run, this.#mode.task);
    const task = this.#picked && taskOf(moment.run, this.#picked.id);
    return task && (task.state !== "merged" || this.#picked?.wasMerged) ? task : inOrder(moment)[0];
  }

  #pick(task: TaskProgress | undefined): void {
    if (task) this.#picked = { id: task.id, wasMerged: task.state === "merged" };
  }

  #press(key: string): void {
    const mode = this.#mode;
    if (mode.kind === "page" && !["q", "escape", "ctrl-c", "d", "l"].includes(key)) {
      mode.pager.scroll(key);
      return;
    }
    this.#mode = { kind: "list" };
    this.#notice = undefined;
    const moment = this.options.moment();
    if (mode.kind === "confirm" && key.toLowerCase() === "y") this.#send(mode.run, mode.request);
    else if (mode.kind === "list" && !(moment && this.#steer(key, moment))) this.options.onOwnKey(key);
  }

  /** False for a key that is none of these. */
  #steer(key: string, moment: Moment): boolean {
    const { name: run, paused } = moment.run;
    const task = this.#pickedIn(moment);
    const move = new Map(Object.entries({ up: -1, k: -1, down: 1, j: 1, pageup: -10, pagedown: 10 })).get(key);
    if (move && task) {
      const tasks = inOrder(moment);
      this.#pick(tasks[Math.max(0, Math.min(tasks.length - 1, tasks.indexOf(task) + move))]);
    } else if (key === "?") this.#mode = { kind: "help" };
    else if (key === "p") this.#send(run, { type: paused ? "unpause" : "pause" });
    else if (key === "S") this.#confirm(run, "Stop the run, and keep its work?", { type: "stop" });
    else return task !== undefined && this.#steerTask(key, task, moment);
    return true;
  }

  #steerTask(key: string, task: TaskProgress, { run: { name: run }, short }: Moment): boolean {
    const [{ id }, name] = [task, short(task.id)];
    const { project } = this.options;
    const page = (kind: "diff" | "log", verb: string, read: (most: number) => Promise<string>): void => {
      const pager = new Pager({
        kind,
        read,
        title: `The ${kind} of ${name}`,
        command: squadCommand("team", verb, name),
      });
      this.#mode = { kind: "page", pager };
    };
    if (key === "t" || key === "return" || key === "enter") {
      this.#mode = { kind: "tell", run, task: id, name };
      this.#keyboard.close();
      this.#editor.open();
    } else if (key === "a" && !awaitsApproval(task)) this.#say(`${name} does not wait for a review.`, true);
    else if (key === "a") this.#confirm(run, `Approve ${name}?`, { type: "approve", task: id });
    else if (key === "s") this.#confirm(run, `Stop ${name}, and keep its work?`, { type: "stop", task: id });
    else if (key === "r" && task.state === "working" && !task.stopping)
      this.#confirm(run, `Interrupt ${name}, and have it go on?`, { type: "tell", task: id, text: GO_ON });
    else if (key === "r") this.#send(run, { type: "retry", task: id });
    else if (key === "d") page("diff", "diff", () => project.runDiff(id, { run }));
    else if (key === "l")
      page("log", "logs", async (most) => endOf((await project.runTask(id, { run })).logFile, most));
    else return false;
    if (key !== "r") this.#pick(task);
    return true;
  }

  #confirm(run: string, question: string, request: SteeringRequest): void {
    this.#mode = { kind: "confirm", run, question, request };
  }

  #endTelling(text: string): void {
    const mode = this.#mode;
    this.close();
    this.open();
    if (mode.kind === "tell" && text.trim() !== "") this.#send(mode.run, { type: "tell", task: mode.task, text });
    this.options.redraw();
  }

  #send(run: string, request: SteeringRequest): void {
    // The task is dealt with, so the pick goes on to what needs the person next.
    if (request.type === "tell" || request.type === "approve" || request.type === "retry") this.#picked = undefined;
    this.options.project.steer(request, { run }).then(
      (steered) => {
        const isKept = steered.status === "ended" || steered.status === "interrupted";
        this.#say(isKept ? "The run has ended, so this is kept for --resume." : steeredLine(request, steered), isKept);
      },
      (error) => this.#say(messageOf(error), true),
    );
  }

  #say(text: string, isFault: boolean): void {
    this.#notice = { text, isFault, until: Date.now() + NOTICE_MS };
  }
}

async function endOf(file: string, bytes: number): Promise<string> {
  if (!existsSync(file)) return "";
  const start = Math.max(0, statSync(file).size - bytes);
  return (await createReadStream(file, { start, encoding: "utf8" }).toArray()).join("");
}
