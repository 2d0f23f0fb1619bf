import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type Sqlite from "better-sqlite3";
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from "kysely";
import { RegistryError } from "../registry-error.ts";
import { type Database, type Flavor, onConflictUpdate } from "./database.ts";
import { type Format, migrate } from "./migrate.ts";
import { type BulkQuery, explain, PatientSqliteDriver } from "./sqlite-driver.ts";

// The driver goes on waiting after this, without blocking the thread.
const BUSY_TIMEOUT = 5;

const flavor: Flavor = {
  keyType: "text",
  nameType: "text",
  textType: "text",
  now: sql<number>`round(unixepoch('subsec') * 1000)`,
  maxVariables: 32_766,
  onConflict: onConflictUpdate,
  async selectArrays(db, select): Promise<unknown[][]> {
    const query: BulkQuery = { ...select, asArrays: true };
    return (await db.executeQuery(query)).rows as unknown[][];
  },
  repeat(db, statement, repeatWith): Promise<unknown> {
    const query: BulkQuery = { ...statement, repeatWith };
    return db.executeQuery(query);
  },
  alone: (db, migrate) => db.transaction().execute(migrate),
  async readVersion({ db }): Promise<number> {
    const { rows } = await sql<{ user_version: number }>`pragma user_version`.execute(db);
    return rows[0]?.user_version ?? 0;
  },
  async writeVersion({ db }, _, version): Promise<void> {
    await sql`pragma user_version = ${sql.lit(version)}`.execute(db);
  },
};

/** Opens `file`, creating it and its folder if need be, and brings it up to date. */
export async function openSqlite<Schema>(file: string, format: Format): Promise<Database<Schema>> {
  const database = connectSqlite<Schema>(file);
  try {
    await migrate(database, format);
    await sql`pragma journal_mode = wal`.execute(database.db);
    return database;
  } catch (error) {
    await database.db.destroy();
    throw error;
  }
}

function connectSqlite<Schema>(file: string): Database<Schema> {
  const connection = connect(file);
  const db = new Kysely<Schema>({
    dialect: {
      createDriver: (): PatientSqliteDriver => new PatientSqliteDriver(connection),
      createAdapter: (): SqliteAdapter => new SqliteAdapter(),
      createQueryCompiler: (): SqliteQueryCompiler => new SqliteQueryCompiler(),
      createIntrospector: (kysely): SqliteIntrospector => new SqliteIntrospector(kysely),
    },
  });
  return { name: file, db, flavor };
}

function connect(file: string): Sqlite.Database {
  const load = createRequire(import.meta.url);
  const { version } = load("better-sqlite3/package.json") as { version: string };
  // On an older Node-API, version 13 does not throw: it crashes the process.
  if (Number.parseInt(version, 10) >= 13 && Number(process.versions.napi) < 10) {
    throw new RegistryError(
      "store-unavailable",
      `better-sqlite3 ${version} cannot run on Node ${process.versions.node}. Use a current Node 22 or later, or install better-sqlite3 12.`,
    );
  }
  try {
    const Connection = load("better-sqlite3") as typeof Sqlite;
    mkdirSync(dirname(file), { recursive: true });
    return new Connection(file, { timeout: BUSY_TIMEOUT });
  } catch (error) {
    throw explainAddon(error as NodeJS.ErrnoException) ?? explain(file, error);
  }
}

/** The addon is loaded by the first connection. */
function explainAddon(error: NodeJS.ErrnoException): RegistryError | undefined {
  const isMissing = /Could not locate the bindings file|Cannot find module.*\.node\b/.test(error.message);
  if (!isMissing && error.code !== "ERR_DLOPEN_FAILED") return undefined;
  const other = error.message.includes("NODE_MODULE_VERSION") ? "another version of Node" : "another system";
  const cause = isMissing ? "was never built" : `was built for ${other}`;
  const fix = `With this Node (${process.versions.node}), install Squad again, or run in its folder: npm rebuild better-sqlite3`;
  return new RegistryError("store-unavailable", `The SQLite addon ${cause}. ${fix}`, { cause: error });
}
