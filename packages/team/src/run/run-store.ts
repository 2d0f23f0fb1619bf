import type {
  StoredRun,
  StoredRunEvent,
  StoredRunReader,
  StoredRunWriter,
  TeamReader,
  TeamWriter,
} from "@squad/registry";

// A caller's own store need not have `runs`. Its runs are then kept among its settings.

const LIST = "runs";
const eventKey = (run: StoredRun, seq: number): string => `run-${run.number}-${seq}`;

export function runsIn(reader: TeamReader): StoredRunReader {
  if (reader.runs) return reader.runs;
  const list = async (): Promise<StoredRun[]> => JSON.parse((await reader.setting(LIST)) ?? "[]");
  const get = async (name: string): Promise<StoredRun | null> =>
    (await list()).find((run) => run.name === name) ?? null;
  return {
    list,
    get,
    async events(name, after = 0, limit = Number.POSITIVE_INFINITY): Promise<StoredRunEvent[]> {
      const run = await get(name);
      const events: StoredRunEvent[] = [];
      for (let seq = after + 1; run && seq <= run.cursor && events.length < limit; seq++)
        events.push(JSON.parse((await reader.setting(eventKey(run, seq))) as string));
      return events;
    },
  };
}

export function writableRuns(writer: TeamWriter): StoredRunWriter {
  if (writer.runs) return writer.runs;
  const { now } = writer;
  const reader = runsIn(writer);
  async function put(run: StoredRun): Promise<StoredRun> {
    const others = (await reader.list()).filter(({ name }) => name !== run.name);
    await writer.putSetting(LIST, JSON.stringify([run, ...others].sort((a, b) => b.number - a.number)));
    return run;
  }
  async function find(
    name: string,
    { cursor, owner }: Parameters<StoredRunWriter["append"]>[2] = {},
  ): Promise<StoredRun | null> {
    const run = await reader.get(name);
    return run && (cursor ?? run.cursor) === run.cursor && (owner === undefined || owner === run.owner) ? run : null;
  }
  return {
    ...reader,
    async create(name, data, owner = null): Promise<StoredRun | null> {
      if (await reader.get(name)) return null;
      const number = (await reader.list()).length + 1;
      return put({ name, number, data, cursor: 0, owner, ownedAt: owner ? now : null, createdAt: now, updatedAt: now });
    },
    async update(name, { data, owner }, condition): Promise<StoredRun | null> {
      const run = await find(name, condition);
      const owned = owner !== undefined && { owner, ownedAt: owner ? now : null };
      return run && put({ ...run, data: data ?? run.data, ...owned });
    },
    async append(name, added, condition): Promise<StoredRunEvent[] | null> {
      const run = await find(name, condition);
      if (!run) return null;
      const events = added.map((data, index) => ({ seq: run.cursor + index + 1, at: now, data }));
      for (const event of events) await writer.putSetting(eventKey(run, event.seq), JSON.stringify(event));
      await put({ ...run, cursor: run.cursor + events.length, updatedAt: now });
      return events;
    },
  };
}
