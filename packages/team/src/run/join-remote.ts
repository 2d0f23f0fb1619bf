import { join } from "node:path";
import type { RunState } from "@squad/run";
import type { RemoteRun, RunDriver } from "@squad/run/internal";
import { declares } from "../files/overlap.ts";
import type { StartedRun } from "./drive-run.ts";
import type { RunSetting } from "./recover.ts";
import { RemoteAgents } from "./remote-agents.ts";

export interface JoinedRemote extends Omit<RemoteRun, "onLanded"> {
  /** Whether the agent works on this machine. */
  isOwn(agent: string): boolean;
  onLanded(tip: string): Promise<void>;
}

/** Lets the workers on other machines take part in a started run. Undefined for a run on one machine. */
export async function joinRemote(
  { team, places, options }: RunSetting,
  { workspace, prepared }: StartedRun,
  driver: RunDriver,
  current: () => RunState,
): Promise<JoinedRemote | undefined> {
  const { remote, timeout, signal, onWarning } = options;
  if (!remote) return undefined;
  const agents = new RemoteAgents(team, current(), { current, add: (steps): void => driver.add(steps), onWarning });
  const tools = {
    ...{ workspace, timeout, declares, onAgents: agents.onAgents },
    runFolder: join(places.runsFolder, prepared.state.name),
    hasBox: (task: string): boolean => prepared.loaded.fromFiles.has(task),
  };
  const joined = await remote.workers.join(current(), tools).catch((error: unknown) => {
    agents.end();
    throw error;
  });
  const stopping = new AbortController();
  const stopped = AbortSignal.any([stopping.signal, ...(signal ? [signal] : [])]);
  return {
    attempt: joined.attempt,
    isOwn: (agent) => agents.isOwn(agent),
    onLanded: (tip) => joined.onLanded(tip, stopped),
    onEvent(event, run): void {
      if (run.stopping) stopping.abort();
      joined.onEvent(event, run);
    },
    leave(ended): Promise<void> {
      agents.end();
      return joined.leave(ended);
    },
  };
}
