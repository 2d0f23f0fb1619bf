import type { AgentWorker, LiveTeam, LiveTeamOptions, LogQuery, TeamEvent, TeamOptions, Usage } from "@squad/runtime";
import type { Plan, RunResult } from "@squad/team";
import type { Context } from "../context.ts";
import type { DraftResult } from "../draft/part.ts";
import type { ProjectRunOptions } from "../run/part.ts";
import type { Decisions } from "./decisions.ts";

/** What the coordinator's tools have come to. A plan is also given before `confirm` is asked about its run. */
export type CoordinatorWork =
  | { type: "drafting"; activity: string | null }
  | { type: "drafted"; draft: DraftResult }
  | { type: "planned"; plan: Plan };

export interface StartOptions extends Pick<LiveTeamOptions, "agent" | "resume" | "allowShell" | "confirm" | "onEvent"> {
  onWork?: ((work: CoordinatorWork) => void | Promise<void>) | undefined;
  /** Carries out a run that `confirm` has agreed to, for a caller that shows its progress. Default: `Project.run`. */
  run?: ((targets: string[], options: ProjectRunOptions) => Promise<RunResult>) | undefined;
}

export type AgentWorkerOptions = Pick<TeamOptions, "allowShell" | "onEvent">;

/** Only `start` and `agentWorker` need the Copilot SDK, and both reject at once with neither a login nor a provider. */
export interface RuntimePart {
  /** The coordinator and its agents, until they or the project are closed. */
  start(options?: StartOptions): Promise<LiveTeam>;
  /** The agents as workers for a run. */
  agentWorker(options?: AgentWorkerOptions): Promise<AgentWorker>;
  decisions(): Promise<Decisions>;
  /** The orchestration log, oldest first. */
  events(query?: LogQuery): Promise<TeamEvent[]>;
  /** Tokens and time, by agent and model. For an agent program, `model` is its name, and a call is an attempt. */
  usage(): Promise<(Usage & { costUsd?: number | null })[]>;
}

export function runtimePart(context: Context): RuntimePart {
  const { state } = context.layout;
  return {
    start: async (options = {}) => (await import("./start.ts")).startProjectTeam(context, options),
    agentWorker: async (options = {}) => (await import("./start.ts")).startProjectWorker(context, options),
    decisions: async () => (await import("./decisions.ts")).openDecisions(context),
    events: async (query) => (await import("@squad/runtime")).readEvents(state, query),
    usage: async () => [
      ...(await import("@squad/runtime")).readUsage(state),
      ...(await import("../run/usage.ts")).usageOfPrograms(await context.project().runs()),
    ],
  };
}
