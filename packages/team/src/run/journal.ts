import { setTimeout as sleep } from "node:timers/promises";
import { isSquadError, messageOf } from "@squad/errors";
import type { TeamEvent, TeamReader } from "@squad/registry";
import { type RunLogEvent, type RunState, type RunStep, reduceRun } from "@squad/run";
import type { RunJournal } from "@squad/run/internal";
import { Change } from "../change.ts";
import type { TeamOptions } from "../options.ts";
import { type LedgerOptions, record } from "./ledger.ts";
import type { LoadedRun } from "./load-run.ts";
import { changesPlan, reactTo, replanned } from "./outside-changes.ts";
import { RunError } from "./run-error.ts";
import { runsIn, writableRuns } from "./run-store.ts";
import { readEvents } from "./stored-runs.ts";

const LONGEST_HEARTBEAT_MS = 15_000;
const SYNC_MS = 1000;
const LONGEST_RETRY_MS = 2000;
const OUTAGES = ["store-unavailable", "store-busy", "store-unconfirmed"];

export interface JournalOptions extends LedgerOptions {
  owner: string;
  /** The last event of the team's log that the run has taken into account. */
  seen: number;
  /** Imports what has changed in the project's beads. */
  sync(): Promise<unknown>;
  reload(): Promise<LoadedRun>;
  /** Ends the wait for a store that is out of reach. */
  signal?: AbortSignal | undefined;
  onWarning?: ((message: string) => void) | undefined;
}

/** A run's log in the team's store. It also keeps the run's lease, and turns others' changes to its tasks into events. */
export class StoreJournal implements RunJournal {
  #seen: number;
  #skew = 0;
  #beatAt = 0;
  #syncAt = 0;

  constructor(
    private readonly team: TeamOptions,
    private readonly options: JournalOptions,
  ) {
    this.#seen = options.seen;
  }

  now(): number {
    return Date.now() + this.#skew;
  }

  append(run: RunState, steps: RunStep[]): Promise<RunLogEvent[] | null> {
    return this.patiently(() => Change.run(this.team, (change) => record(change, run, steps, this.options)));
  }

  refresh(before: RunState): Promise<RunLogEvent[]> {
    return this.patiently(async () => {
      await this.#keepUp(before);
      const { events, changes, steps } = await this.team.store.read((reader) => this.#look(reader, before));
      const run = reduceRun(before, events);
      if (changesPlan(run, changes)) steps.unshift(...(await this.#replan(run)));
      const added = steps.length > 0 ? await this.append(run, steps) : [];
      if (added) this.#seen = changes.at(-1)?.seq ?? this.#seen;
      return [...events, ...(added ?? [])];
    });
  }

  /** Tries again for as long as the store is out of reach. Meanwhile workers go on, and nothing new starts. */
  async patiently<T>(use: () => Promise<T>): Promise<T> {
    const { signal, onWarning } = this.options;
    for (let failures = 0; ; failures++) {
      try {
        return await use();
      } catch (error) {
        if (!isSquadError(error) || !OUTAGES.includes(error.code) || signal?.aborted) throw error;
        if (failures === 0) onWarning?.(`The run waits until the store is back. ${error.message}`);
        await sleep(Math.min(100 * 2 ** failures, LONGEST_RETRY_MS));
      }
    }
  }

  async #look(
    reader: TeamReader,
    before: RunState,
  ): Promise<{ events: RunLogEvent[]; changes: TeamEvent[]; steps: RunStep[] }> {
    const { name } = before;
    this.#skew = reader.now - Date.now();
    const stored = await runsIn(reader).get(name);
    if (stored?.owner !== this.options.owner) {
      throw new RunError("run-taken-over", `Another process has resumed the run ${name}, so this one stops.`);
    }
    const events = stored.cursor > before.cursor ? await readEvents(reader, name, before.cursor) : [];
    const changes = (await reader.events({ afterSeq: this.#seen })).filter(({ seq }) => seq > this.#seen);
    return { events, changes, steps: await reactTo(reader, reduceRun(before, events), changes) };
  }

  /** Targets that cannot be read just now leave the plan as it is. */
  async #replan(run: RunState): Promise<RunStep[]> {
    try {
      return replanned(run, await this.options.reload());
    } catch (error) {
      if (isSquadError(error) && OUTAGES.includes(error.code)) throw error;
      this.options.onWarning?.(`The run goes on with the plan that it has. ${messageOf(error)}`);
      return [];
    }
  }

  async #keepUp(run: RunState): Promise<void> {
    const { owner, sync } = this.options;
    if (Date.now() >= this.#syncAt) {
      this.#syncAt = Date.now() + SYNC_MS;
      // A beads file may be half written just now. The next look catches up.
      await sync().catch(() => {});
    }
    if (Date.now() < this.#beatAt) return;
    await Change.run(this.team, async (change) => {
      await writableRuns(change.writer).update(run.name, { owner }, { owner });
      for (const { state, agent } of run.tasks) if (state === "working" && agent) change.hear(change.agentOrNew(agent));
    });
    const timeout = this.team.heartbeatTimeout ?? Number.POSITIVE_INFINITY;
    this.#beatAt = Date.now() + Math.min(LONGEST_HEARTBEAT_MS, timeout / 4);
  }
}
