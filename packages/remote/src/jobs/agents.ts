import { createHash, randomUUID } from "node:crypto";
import type { RunAgent } from "@squad/run";
import { type JobServer, SCHEMA } from "./job-server.ts";
import { PROTOCOL } from "./messages.ts";

/** An agent that has been silent this long gets no new task, and another worker may take its name. */
export const ABSENT_AFTER_MS = 15_000;

export interface PresentAgent extends RunAgent {
  /** Its worker's queue. */
  queue: string;
  protocol: number;
}

export function presentAgents(server: JobServer, silentMs: number): Promise<PresentAgent[]> {
  return server.query(
    `select name, program, queue, protocol from ${SCHEMA}.agents
     where project = $1 and seen_at > now() - $2 * interval '1 ms' order by name`,
    [server.project, silentMs],
  );
}

/** One worker's agents, as the runs see them. */
export class Presence {
  /** The same for the same agents, so that a worker that starts again finds what it left. */
  readonly queue: string;
  readonly #process = randomUUID();

  constructor(
    private readonly server: JobServer,
    private readonly agents: readonly RunAgent[],
  ) {
    const identity = JSON.stringify([server.project, ...agents.map(({ name }) => name).sort()]);
    this.queue = createHash("sha256").update(identity).digest("hex").slice(0, 16);
  }

  /** Says that the agents are here. Gives the names that another live worker has. */
  async announce(): Promise<string[]> {
    const { server, agents, queue } = this;
    const names = agents.map(({ name }) => name);
    const held = await server.query<{ name: string }>(
      `insert into ${SCHEMA}.agents as known
       select $1, name, program, $4, $5, $6, now() from unnest($2::text[], $3::text[]) as agent(name, program)
       on conflict (project, name) do update
       set program = excluded.program, queue = $4, process = $5, protocol = $6, seen_at = now()
       where known.process = $5 or known.seen_at < now() - $7 * interval '1 ms'
       returning name`,
      [server.project, names, agents.map(({ program }) => program), queue, this.#process, PROTOCOL, ABSENT_AFTER_MS],
    );
    return names.filter((name) => !held.some((row) => row.name === name));
  }

  async leave(): Promise<void> {
    await this.server.query(`delete from ${SCHEMA}.agents where process = $1`, [this.#process]);
  }
}
