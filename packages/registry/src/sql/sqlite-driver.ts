import { setTimeout as sleep } from "node:timers/promises";
import type Sqlite from "better-sqlite3";
import {
  CompiledQuery,
  type DatabaseConnection,
  type QueryResult,
  type SqliteDatabase,
  SqliteDriver,
  type TransactionSettings,
} from "kysely";
import { RegistryError } from "../registry-error.ts";
import { PATIENCE } from "./transactions.ts";

// Many writers that all ask often take the processor from the one that has the lock.
const LONGEST_PAUSE = 200;
const MAX_KEPT_STATEMENTS = 200;

/** Two ways of running a statement on many rows that Kysely has no word for. */
export interface BulkQuery extends CompiledQuery {
  asArrays?: true;
  repeatWith?: unknown[][];
}

/**
 * Kysely's driver, made safe for many writers. A transaction takes the write lock as it begins, since SQLite will not
 * wait for one that has already read. A statement that finds the database busy is tried again after yielding: SQLite's
 * own wait blocks the thread, which may be the very one that holds the lock, and does not cover the switch to WAL.
 */
export class PatientSqliteDriver extends SqliteDriver {
  readonly #database: Sqlite.Database;

  constructor(database: Sqlite.Database) {
    super({ database: reusingStatements(database) });
    this.#database = database;
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    return {
      executeQuery: <Row>(query: BulkQuery): Promise<QueryResult<Row>> =>
        this.#patiently(() =>
          query.asArrays || query.repeatWith ? this.#runInBulk<Row>(query) : connection.executeQuery<Row>(query),
        ),
      streamQuery: connection.streamQuery.bind(connection),
    };
  }

  override async beginTransaction(connection: DatabaseConnection, settings?: TransactionSettings): Promise<void> {
    const begin = settings?.accessMode === "read only" ? "begin" : "begin immediate";
    await connection.executeQuery(CompiledQuery.raw(begin));
  }

  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // After some errors, a full disk among them, SQLite has already rolled back. The first error is the one to report.
    await super.rollbackTransaction(connection).catch(() => {});
  }

  async #runInBulk<Row>({ sql, parameters, repeatWith }: BulkQuery): Promise<QueryResult<Row>> {
    const statement = this.#database.prepare(sql);
    if (!repeatWith) return { rows: statement.raw().all(parameters) as Row[] };
    this.#database.transaction(() => {
      for (const values of repeatWith) statement.run(values);
    })();
    return { rows: [] };
  }

  async #patiently<Row>(run: () => Promise<QueryResult<Row>>): Promise<QueryResult<Row>> {
    const deadline = Date.now() + PATIENCE;
    for (let pause = 5; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
      try {
        return await run();
      } catch (error) {
        if (!sqliteCode(error).startsWith("SQLITE_BUSY") || Date.now() > deadline)
          throw explain(this.#database.name, error);
        await sleep(Math.random() * pause);
      }
    }
  }
}

/** A claim runs the same two dozen small statements each time. Long ones carry a batch, and only the last is kept. */
function reusingStatements(database: Sqlite.Database): SqliteDatabase {
  const kept = new Map<string, Sqlite.Statement>();
  let last: Sqlite.Statement | undefined;
  return {
    get inTransaction(): boolean {
      return database.inTransaction;
    },
    prepare(sql): Sqlite.Statement {
      if (sql.length >= 2000) {
        if (last?.source !== sql) last = database.prepare(sql);
        return last;
      }
      const statement = kept.get(sql) ?? database.prepare(sql);
      if (kept.size < MAX_KEPT_STATEMENTS && !sql.startsWith("pragma")) kept.set(sql, statement);
      return statement;
    },
    close: () => database.close(),
  };
}

function sqliteCode(error: unknown): string {
  return String((error as { code?: unknown }).code);
}

/** Turns what can go wrong with the file into a `RegistryError`. Any other error is a bug, and stays as it is. */
export function explain(file: string, error: unknown): unknown {
  const code = sqliteCode(error);
  const { message } = error as Error;
  const options = { cause: error };
  if (
    /^SQLITE_(CORRUPT|NOTADB)/.test(code) ||
    /^no such table|already exists$|^unsupported file format/.test(message)
  ) {
    const fix = "It was left as it is. Restore it from a backup, or move it away to start afresh.";
    return new RegistryError("store-damaged", `${file} is damaged (${message}). ${fix}`, options);
  }
  if (code.startsWith("SQLITE_BUSY")) {
    const fix = "End the program that has it open, and try again.";
    return new RegistryError("store-busy", `${file} has been in use for a whole minute. ${fix}`, options);
  }
  if (/^(SQLITE_(CANTOPEN|READONLY|FULL|IOERR|PERM)|E[A-Z]+$)/.test(code)) {
    const fix = "Check that it and its folder are writable, and that the disk has room.";
    return new RegistryError("store-unavailable", `${file} cannot be used (${message}). ${fix}`, options);
  }
  return error;
}
