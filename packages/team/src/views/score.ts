import type { TeamEvent, TeamReader } from "@squad/registry";
import { describeSession, type Session } from "../sessions.ts";
import { type Period, standingCloses } from "./period.ts";

const POINTS = { dot: 3, ghost: 6 };
const STREAK = 3;

export interface AgentScore {
  name: string;
  /** Tasks closed. */
  dots: number;
  /** Runs of three closes with no `stuck` between them. */
  streaks: number;
  /** Times it was stuck and got going again. */
  ghosts: number;
  score: number;
}

export interface Scores {
  session: Session | null;
  /** The best first. */
  agents: AgentScore[];
  dots: number;
  score: number;
}

export async function scoreTeam(reader: TeamReader, { session, events }: Period): Promise<Scores> {
  const counted = new Set(standingCloses(events).values());
  const byAgent = new Map((await reader.agents()).map(({ name }): [string, TeamEvent[]] => [name, []]));
  for (const event of events) {
    if (event.agent && (event.type === "agent-state" || counted.has(event))) byAgent.get(event.agent)?.push(event);
  }
  const agents = Array.from(byAgent, ([name, own]) => scoreAgent(name, own)).sort((a, b) => b.score - a.score);
  const total = (field: "dots" | "score"): number => agents.reduce((sum, agent) => sum + agent[field], 0);
  return { session: session && describeSession(session), agents, dots: total("dots"), score: total("score") };
}

function scoreAgent(name: string, events: TeamEvent[]): AgentScore {
  let [dots, streaks, ghosts, inARow, stuck] = [0, 0, 0, 0, false];
  for (const { type, data } of events) {
    const closed = type === "task-closed";
    // A run frees an agent before its task merges, and says then whether that was after a setback.
    if (data.recovered || (stuck && (closed || data.to === "running" || data.to === "working"))) ghosts++;
    if (data.to !== "dead") stuck = data.to === "stuck";
    if (stuck) inARow = 0;
    if (!closed) continue;
    dots++;
    if (++inARow % STREAK === 0) streaks++;
  }
  return { name, dots, streaks, ghosts, score: POINTS.dot * dots + POINTS.ghost * ghosts };
}
