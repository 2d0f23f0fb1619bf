import type { AgentRecord, NewEvent, SessionRecord, TaskRecord, TeamReader, TeamWriter } from "@squad/registry";
import { charteredRecords, hasFallenSilent, newAgent } from "./agents/roster.ts";
import type { EventType } from "./events.ts";
import type { TeamOptions } from "./options.ts";
import { TeamError } from "./team-error.ts";

/** One transaction on the team. It holds the agents and the new events, and writes them when it ends. */
export class Change {
  readonly #agents: Map<string, AgentRecord>;
  readonly #changed = new Set<AgentRecord>();
  readonly #events: NewEvent[] = [];

  private constructor(
    readonly writer: TeamWriter,
    agents: AgentRecord[],
    /** The latest session, which may have ended. */
    public session: SessionRecord | null,
  ) {
    this.#agents = new Map(agents.map((agent) => [agent.name, agent]));
  }

  /** Runs `act` once the agents that fell silent are marked dead. Like any write, it may be run more than once. */
  static run<T>(options: TeamOptions, act: (change: Change) => Promise<T>): Promise<T> {
    return options.store.write(async (writer) => {
      const change = new Change(writer, await writer.agents(), await writer.latestSession());
      for (const agent of charteredRecords(options, change.agents(), writer.now)) change.#add(agent);
      for (const agent of change.agents().filter((each) => hasFallenSilent(options, each, writer.now))) {
        change.updateAgent(agent, { state: "dead", revivesTo: agent.state });
      }
      const result = await act(change);
      await writer.putAgents([...change.#changed]);
      await writer.append(change.#events);
      return result;
    });
  }

  get now(): number {
    return this.writer.now;
  }

  get openSession(): SessionRecord | null {
    return this.session?.endedAt === null ? this.session : null;
  }

  agents(): AgentRecord[] {
    return [...this.#agents.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  agent(name: string): AgentRecord {
    const agent = this.#agents.get(name);
    if (!agent) throw noSuchAgent(name);
    return agent;
  }

  agentOrNew(name: string): AgentRecord {
    return this.#agents.get(name) ?? this.#add(newAgent(name, this.now));
  }

  async removeAgent(agent: AgentRecord): Promise<void> {
    if (!this.writer.removeAgent) throw new TeamError("bad-input", "This store cannot remove agents.");
    this.#agents.delete(agent.name);
    this.#changed.delete(agent);
    await this.writer.removeAgent(agent.name);
  }

  holderOf(task: string): AgentRecord | undefined {
    return [...this.#agents.values()].find((agent) => agent.task === task);
  }

  /** Changes the record in place, and logs a change of state. */
  updateAgent(agent: AgentRecord, fields: Partial<AgentRecord>): void {
    const { state: from, task } = agent;
    this.#changed.add(Object.assign(agent, fields));
    if (agent.state === from) return;
    if (agent.state !== "dead") agent.revivesTo = null;
    if (from === "stopped") agent.startedAt = this.now;
    this.log("agent-state", { agent: agent.name, task: agent.task ?? task, data: { from, to: agent.state } });
  }

  /** Notes a sign of life. A dead agent goes on as it was, unless its task was taken. */
  hear(agent: AgentRecord): AgentRecord {
    this.updateAgent(agent, { lastActivity: this.now, state: agent.revivesTo ?? agent.state });
    return agent;
  }

  async updateTask(task: TaskRecord, fields: Partial<TaskRecord>): Promise<TaskRecord> {
    const updated = { ...task, ...fields, updatedAt: this.now };
    await this.writer.putTasks([updated]);
    return updated;
  }

  log(type: EventType, event: Partial<Omit<NewEvent, "type">>): void {
    this.#events.push({ type, session: this.openSession?.id ?? null, agent: null, task: null, data: {}, ...event });
  }

  #add(agent: AgentRecord): AgentRecord {
    this.#agents.set(agent.name, agent);
    this.#changed.add(agent);
    return agent;
  }
}

export function noSuchAgent(name: string): TeamError {
  return new TeamError("no-such-agent", `There is no agent ${name}. To add it, run: squad agent register ${name}`);
}

/** Throws unless the task exists and is not deleted. */
export async function findTask(reader: TeamReader, id: string): Promise<TaskRecord> {
  const [task] = await reader.tasks({ ids: [id] });
  if (!task || task.status === "tombstone") {
    const hint = /^[Tn]?\d[\d.]*$/.test(id) ? " The tasks of a list are stored once its plan is applied or run." : "";
    throw new TeamError("no-such-task", `There is no task ${id}.${hint} To see the tasks, run: squad task list`);
  }
  return task;
}
