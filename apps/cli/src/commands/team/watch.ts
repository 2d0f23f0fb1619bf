import type { TeamStatus, WatchOptions } from "@squad/team";
import { lasting, shortener, squadCommand } from "@squad/words";
import { type Block, caution, command, quiet } from "../../output/blocks.ts";
import { NO_AGENTS } from "./agent.ts";
import { runView, stagesView } from "./run-view.ts";
import { withTeam } from "./with-team.ts";
import { sessionLine, toned } from "./words.ts";

// Below this, the last column would make the others wrap.
const WIDE = 64;

export const watch = withTeam<WatchOptions & { once?: boolean }>(async (team, { options, json, project }) => {
  const status = await team.watch(options);
  if (options.once || json || !process.stdout.isTTY || process.env.TERM === "dumb") {
    return { data: status, view: () => [...statusView(status), ...nextStep(status)] };
  }
  const { showLive } = await import("./live-screen.ts");
  await showLive(await project(), async () => {
    const latest = await team.watch(options);
    return { agents: agentsView(latest), rest: [...runsView(latest), ...nextStep(latest)] };
  });
  const last = await team.watch(options);
  return { data: last, view: () => statusView(last) };
});

function statusView(status: TeamStatus): Block[] {
  return [...agentsView(status), ...runsView(status)];
}

function runsView({ run, runs }: TeamStatus): Block[] {
  return runs.length > 0 ? runs.flatMap((each) => stagesView(each, run?.tasks)) : runView(run);
}

function agentsView({ now, session, agents, progress }: TeamStatus): Block[] {
  const since = (time: string): string => lasting(Date.parse(now) - Date.parse(time));
  const short = shortener(agents.map(({ task }) => task));
  const columns = process.stdout.isTTY && process.stdout.columns < WIDE ? 4 : 5;
  const rows = agents.map(({ name, state, task, lastActivity, startedAt }) => {
    const uptime = state === "dead" || state === "stopped" ? "" : since(startedAt);
    return [name, toned(state), task ? short(task) : quiet("-"), `${since(lastActivity)} ago`, uptime].slice(
      0,
      columns,
    );
  });
  const { waves, wavesDone, tasks, tasksDone, blockers } = progress;
  const tally = `${session ? `Waves: ${wavesDone}/${waves} | ` : ""}Tasks: ${tasksDone}/${tasks} | `;
  return [
    ...(session ? [quiet(sessionLine(session))] : []),
    { head: ["AGENT", "STATE", "TASK", "ACTIVE", "UPTIME"].slice(0, columns), rows },
    [tally, blockers > 0 ? caution(`Blockers: ${blockers}`) : "Blockers: 0"],
  ];
}

function nextStep({ agents, session }: TeamStatus): Block[] {
  if (agents.length === 0) return [NO_AGENTS];
  const { task } = agents.find((agent) => agent.state === "dead" && agent.task) ?? {};
  if (task) return [["To take over: ", command(`${squadCommand("task", "claim", task)} --agent <name>`)]];
  return [
    session?.endedAt
      ? ["To sum it up: ", command("squad team report")]
      : ["To check for drift: ", command("squad team wobble")],
  ];
}
