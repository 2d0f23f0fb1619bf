import type { Crew } from "../crew.ts";
import type { TurnChanges } from "../guards/turn-changes.ts";
import type { SavedSessions } from "../records/saved-sessions.ts";
import { SharedDecisions } from "./shared-decisions.ts";

/** Asks the user whether an agent may run a command. `signal` aborts when the answer is no longer needed. */
export type ConfirmCommand = (question: { agent: string; command: string; signal: AbortSignal }) => Promise<boolean>;

/** A folder that agents work in: the project itself, or a task's worktree. */
export interface Workplace {
  crew: Crew;
  folder: string;
  decisions: SharedDecisions;
  /** The turns that are under way here. */
  running: Set<TurnChanges>;
  sessions?: SavedSessions;
  resume?: boolean | undefined;
  /** The conversation of a run's task, which the run keeps in place of `sessions`. */
  session?: { earlier: string | undefined; onOpen(id: string): void };
  confirm?: ConfirmCommand | undefined;
}

export function workplaceAt(crew: Crew, folder: string, capture: boolean): Workplace {
  const { stateFolder, mask, emit } = crew;
  const decisions = new SharedDecisions({ root: folder, stateFolder, capture, mask, emit });
  return { crew, folder, decisions, running: new Set() };
}
