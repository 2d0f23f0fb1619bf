import type { AgentRecord } from "@squad/registry";
import type { RunAgent, RunState, RunStep } from "@squad/run";
import type { RemoteWorkers } from "@squad/run/internal";
import type { TeamOptions } from "../options.ts";
import type { RunOptions } from "./run-options.ts";

const RECHECK_MS = 2000;

export interface RemoteRunOptions extends RunOptions {
  /** With `hasOwnAgents`, this machine does tasks too. Otherwise `worker` is never called. */
  remote?: { workers: RemoteWorkers; hasOwnAgents: boolean } | undefined;
}

interface Links {
  current(): RunState;
  add(steps: (run: RunState) => RunStep[]): void;
  onWarning: RunOptions["onWarning"];
}

/**
 * Keeps a run's agents in line with the workers that are there. A run drops an agent that holds some other task, as it
 * does while it works for another run, so those that are missing are offered again once they are free.
 */
export class RemoteAgents {
  #present: RunAgent[] = [];
  readonly #own: ReadonlySet<string>;
  readonly #warned = new Set<string>();
  readonly #timer = setInterval(() => void this.#offerFree().catch(() => {}), RECHECK_MS);

  constructor(
    private readonly team: TeamOptions,
    private readonly started: RunState,
    private readonly links: Links,
  ) {
    this.#own = new Set(started.agents.map(({ name }) => name));
  }

  isOwn(agent: string): boolean {
    return this.#own.has(agent);
  }

  readonly onAgents = (agents: RunAgent[]): void => {
    const before = new Set(this.#present.map(({ name }) => name));
    for (const { name } of agents)
      if (this.isOwn(name)) this.#warn(`A worker's agent is also named ${name}, so it gets no tasks.`);
    this.#present = agents.filter(({ name }) => !this.isOwn(name));
    if (agents.length + this.#own.size === 0) {
      this.links.onWarning?.("The run waits for a worker. To start one, in any clone: squad worker --with <program>");
    }
    this.#admit(new Set(this.#present.map(({ name }) => name).filter((name) => !before.has(name))));
  };

  end(): void {
    clearInterval(this.#timer);
  }

  #admit(joining: ReadonlySet<string>): void {
    this.links.add((run) => {
      const kept = new Set(run.agents.map(({ name }) => name));
      const remote = this.#present.filter(({ name }) => kept.has(name) || joining.has(name));
      const agents = [...run.agents.filter(({ name }) => this.isOwn(name)), ...remote];
      return JSON.stringify(agents) === JSON.stringify(run.agents) ? [] : [{ type: "agents-changed", agents }];
    });
  }

  async #offerFree(): Promise<void> {
    const inRun = new Set(this.links.current().agents.map(({ name }) => name));
    const missing = this.#present.map(({ name }) => name).filter((name) => !inRun.has(name));
    if (missing.length === 0) return;
    const records = await this.team.store.read((reader) => reader.agents(missing));
    const wasStopped = ({ state, lastActivity }: AgentRecord): boolean =>
      state === "stopped" && lastActivity >= this.started.lastDeliveryAt;
    for (const { name, state, task } of records) {
      if (state === "dead" && task) this.#warn(`${name} still holds ${task}. To free it: squad task reopen ${task}`);
    }
    this.#admit(new Set(records.filter((agent) => agent.task === null && !wasStopped(agent)).map(({ name }) => name)));
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.links.onWarning?.(message);
    this.#warned.add(message);
  }
}
