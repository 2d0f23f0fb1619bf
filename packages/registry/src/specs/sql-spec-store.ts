import type { SelectQueryBuilder } from "kysely";
import type { ScanEvent, SpecMove, SpecRecord, SpecStore } from "../spec-store.ts";
import { inBatches, insertAll, selectArrays } from "../sql/batches.ts";
import type { Database } from "../sql/database.ts";
import { writeTo } from "../sql/transactions.ts";
import { SpecHistory } from "./spec-history.ts";
import type { SpecSchema } from "./spec-schema.ts";

type Specs = Database<SpecSchema>;
type Select<Table extends keyof SpecSchema, Row> = SelectQueryBuilder<SpecSchema, Table, Row>;

/** `takeTurn` keeps writers apart, where beginning a transaction does not. */
export function createSqlSpecStore(specs: Specs, takeTurn?: (locked: Specs) => Promise<void>): SpecStore {
  const write = (change: (locked: Specs) => Promise<void>): Promise<void> =>
    writeTo(specs, async (locked) => {
      await takeTurn?.(locked);
      await change(locked);
    });
  return {
    records: async () => (await selectArrays(specs, selectRecords(specs))).map(recordOf),
    events: (since) =>
      selectEvents(specs)
        .$if(since !== undefined, (query) => query.where("scanned_at", ">=", since ?? 0))
        .orderBy("scanned_at")
        .execute(),
    moves: () => selectMoves(specs).execute(),
    async update({ move = [], put = [], events = [], purge = [] }): Promise<void> {
      if (move.length + put.length + events.length + purge.length === 0) return;
      await write(async (locked) => {
        await moveSpecs(locked, move);
        await putRecords(locked, put);
        await addEvents(locked, events);
        await purgeSpecs(locked, purge);
      });
    },
    async readCache(kind): Promise<Map<string, string>> {
      const query = specs.db.selectFrom("spec_cache").select(["cache_key", "value"]).where("kind", "=", kind);
      return new Map(await selectArrays<[string, string]>(specs, query));
    },
    async writeCache(kind, put, drop = []): Promise<void> {
      if (put.size + drop.length === 0) return;
      await write(async (locked) => {
        const rows = Array.from(put, ([cache_key, value]) => ({ kind, cache_key, value }));
        await insertAll(locked, "spec_cache", rows, { key: ["kind", "cache_key"] });
        await inBatches(locked.flavor, drop, (keys) =>
          locked.db.deleteFrom("spec_cache").where("kind", "=", kind).where("cache_key", "in", keys).execute(),
        );
      });
    },
    close: () => specs.db.destroy(),
  };
}

function selectRecords({ db }: Specs): Select<"spec_registry", SpecRecord> {
  return db
    .selectFrom("spec_registry")
    .select([
      "path",
      "title",
      "sha256",
      "text_hash as textHash",
      "stamp",
      "mtime",
      "git_status as gitStatus",
      "lifecycle",
      "archived_at as archivedAt",
      "discovered_at as discoveredAt",
      "last_scanned_at as lastScannedAt",
      "missing_at as missingAt",
    ]);
}

/** From the values of `selectRecords`. */
function recordOf(row: unknown[]): SpecRecord {
  return {
    path: row[0],
    title: row[1],
    sha256: row[2],
    textHash: row[3],
    stamp: row[4],
    mtime: row[5],
    gitStatus: row[6],
    lifecycle: row[7],
    archivedAt: row[8],
    discoveredAt: row[9],
    lastScannedAt: row[10],
    missingAt: row[11],
  } as SpecRecord;
}

function selectEvents({ db }: Specs): Select<"spec_scan_events", ScanEvent> {
  return db.selectFrom("spec_scan_events").select(["spec_id as path", "scanned_at as scannedAt", "sha256"]);
}

function selectMoves({ db }: Specs): Select<"spec_moves", SpecMove> {
  return db.selectFrom("spec_moves").select(["from_path as from", "to_path as to"]);
}

/** Plays the moves in memory and stores the outcome, so that a renamed folder costs a few statements, not thousands. */
async function moveSpecs(specs: Specs, moves: SpecMove[]): Promise<void> {
  const paths = [...new Set(moves.flatMap(({ from, to }) => [from, to]))];
  const load = <Row>(query: (batch: string[]) => { execute(): Promise<Row[]> }): Promise<Row[]> =>
    inBatches(specs.flavor, paths, (batch) => query(batch).execute());
  const history = new SpecHistory();
  for (const record of await load((batch) => selectRecords(specs).where("spec_id", "in", batch))) history.put(record);
  for (const event of await load((batch) => selectEvents(specs).where("spec_id", "in", batch))) history.addEvent(event);
  for (const move of await load((batch) => selectMoves(specs).where("to_path", "in", batch))) history.remember(move);
  for (const move of moves) history.move(move);

  await purgeSpecs(specs, paths);
  const left = moves.filter(({ from, to }) => from !== to).map(({ from }) => from);
  await inBatches(specs.flavor, left, (batch) =>
    specs.db.deleteFrom("spec_moves").where("from_path", "in", batch).execute(),
  );
  await putRecords(specs, history.records());
  await addEvents(specs, history.events());
  const rows = history.moves().map(({ from, to }) => ({ from_path: from, to_path: to }));
  await insertAll(specs, "spec_moves", rows);
}

function putRecords(specs: Specs, records: SpecRecord[]): Promise<void> {
  const latest = new Map(records.map((record) => [record.path, record]));
  const rows = Array.from(latest.values(), (record) => ({
    spec_id: record.path,
    path: record.path,
    title: record.title,
    sha256: record.sha256,
    text_hash: record.textHash,
    stamp: record.stamp,
    mtime: record.mtime,
    git_status: record.gitStatus,
    lifecycle: record.lifecycle,
    archived_at: record.archivedAt,
    discovered_at: record.discoveredAt,
    last_scanned_at: record.lastScannedAt,
    missing_at: record.missingAt,
  }));
  return insertAll(specs, "spec_registry", rows, { key: ["spec_id"] });
}

async function addEvents(specs: Specs, events: ScanEvent[]): Promise<void> {
  const recorded = await inBatches(specs.flavor, [...new Set(events.map((event) => event.path))], (paths) =>
    specs.db.selectFrom("spec_registry").select("spec_id").where("spec_id", "in", paths).execute(),
  );
  const known = new Set(recorded.map((row) => row.spec_id));
  const rows = events
    .filter((event) => known.has(event.path))
    .map(({ path, scannedAt, sha256 }) => ({ spec_id: path, scanned_at: scannedAt, sha256 }));
  await insertAll(specs, "spec_scan_events", rows, { key: ["spec_id", "scanned_at"], replace: [] });
}

async function purgeSpecs({ db, flavor }: Specs, paths: string[]): Promise<void> {
  await inBatches(flavor, paths, async (batch) => {
    await db.deleteFrom("spec_scan_events").where("spec_id", "in", batch).execute();
    await db.deleteFrom("spec_moves").where("to_path", "in", batch).execute();
    return db.deleteFrom("spec_registry").where("spec_id", "in", batch).execute();
  });
}
