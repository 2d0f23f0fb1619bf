import { setTimeout as sleep } from "node:timers/promises";
import type { Project } from "@squad/project";
import type { RunState } from "@squad/run";
import { shortener } from "@squad/words";
import { type Block, quiet, strong } from "../../output/blocks.ts";
import { renewRawMode } from "../../output/keyboard.ts";
import { LiveRegion } from "../../output/live.ts";
import { render } from "../../output/render.ts";
import { onStopSignal } from "../../stop-signals.ts";
import { RunControls } from "../run/controls.ts";
import type { Moment } from "../run/task-row.ts";

const ENTER = "\x1b[?1049h\x1b[H";
const LEAVE = "\x1b[?1049l";
const RUN_MS = 300;
const TEAM_MS = 2000;
const REDRAW_MS = 250;

/** `agents` is always shown. `rest` gives way to a run that is under way. */
export interface TeamView {
  agents: Block[];
  rest: Block[];
}

/** Shows the team on the terminal's second screen until the person leaves. A run that is under way can be steered. */
export async function showLive(project: Project, view: () => Promise<TeamView>): Promise<void> {
  const { stdout } = process;
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const region = new LiveRegion(stdout);
  let team: TeamView = { agents: [], rest: [] };
  let runs: Omit<Moment, "now">[] = [];
  let chosen: string | undefined;
  const place = (): number =>
    Math.max(
      0,
      runs.findIndex(({ run }) => run.name === chosen),
    );
  const controls = new RunControls(region, {
    project,
    redraw,
    moment: (): Moment | undefined => runs[place()] && { ...(runs[place()] as Moment), now: Date.now() },
    ownKeys: [
      ["q", "leave"],
      ["Tab", "go to the next run"],
    ],
    onOwnKey(key): void {
      if (key === "q" || key === "ctrl-c") stop();
      if (key === "tab") chosen = runs[(place() + 1) % runs.length]?.run.name;
    },
  });

  function redraw(): void {
    const room = region.room;
    const run = runs[place()]?.run;
    const height = render(team.agents, stdout).split("\n").length + 1;
    const agents = run && height > room.rows / 3 ? [] : team.agents;
    const head = run ? [...agents, ...(agents.length > 0 ? [""] : []), headingOf(run, runs.length)] : [];
    const lines = controls.lines({ ...room, rows: Math.max(2, room.rows - (agents.length > 0 ? height : 0) - 1) });
    const leaving = lines.length > 0 ? lines : [quiet(controls.hasKeys ? "q leaves." : "Ctrl-C leaves.")];
    region.show(run ? [...head, ...lines] : [...agents, ...team.rest, ...leaving]);
  }

  const stopListening = onStopSignal(stop);
  stdout.write(ENTER);
  controls.open();
  const timer = setInterval(redraw, REDRAW_MS);
  try {
    for (let teamAt = 0; !stopping.signal.aborted; ) {
      const live = (await project.runs()).filter(({ status }) => status === "running" || status === "paused");
      if (Date.now() >= teamAt || live.length !== runs.length) {
        [team, teamAt] = [await view(), Date.now() + TEAM_MS];
        renewRawMode();
      }
      runs = live.map(({ state }) => ({ run: state, short: shortener(state.ids) }));
      chosen = runs[place()]?.run.name;
      redraw();
      await sleep(live.length > 0 ? RUN_MS : TEAM_MS, undefined, { signal: stopping.signal }).catch(() => {});
    }
  } finally {
    clearInterval(timer);
    const unsent = controls.close();
    region.end();
    stdout.write(LEAVE);
    if (unsent.length > 0) region.say(unsent);
    stopListening();
  }
}

function headingOf({ branch }: RunState, runs: number): Block {
  return [strong(`Run ${branch}`), quiet(runs > 1 ? `, one of ${runs}. Tab goes to the next.` : "")];
}
