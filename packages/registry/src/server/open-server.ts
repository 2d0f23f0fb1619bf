import { CompiledQuery, Kysely } from "kysely";
import type { SqlConnection } from "../postgres-access.ts";
import type { Database } from "../sql/database.ts";
import { type Format, migrate, versionOf } from "../sql/migrate.ts";
import { despiteConflicts, writeTo } from "../sql/transactions.ts";
import { parseAddress } from "./address.ts";
import { ServerDriver } from "./server-driver.ts";

/** Connects, and brings the store up to date. Only the driver that `url` needs is loaded. */
export async function openServer<Schema>(url: string, format: Format): Promise<Database<Schema>> {
  const database = await serverAt<Schema>(url);
  try {
    await migrate(database, format);
    return database;
  } catch (error) {
    await database.db.destroy();
    throw error;
  }
}

/** Whether the store's tables have been made. It makes none. */
export async function serverHas(url: string, format: Format): Promise<boolean> {
  const database = await serverAt(url);
  return (await versionOf(database, format).finally(() => database.db.destroy())) > 0;
}

export async function connectToServer(url: string): Promise<SqlConnection> {
  const database = await serverAt(url);
  return {
    query(sql, values = []): Promise<unknown[]> {
      const run = async ({ db }: Database<unknown>): Promise<unknown[]> =>
        (await db.executeQuery(CompiledQuery.raw(sql, [...values]))).rows;
      // With values it is one statement, and so a transaction by itself, in a third of the round trips.
      return values.length > 0 ? despiteConflicts(() => run(database)) : writeTo(database, run);
    },
    close: () => database.db.destroy(),
  };
}

async function serverAt<Schema>(url: string): Promise<Database<Schema>> {
  const address = parseAddress(url);
  const protocol =
    address.protocol === "postgres" ? (await import("./postgres.ts")).postgres : (await import("./mysql.ts")).mysql;
  const dialect = { ...protocol.dialect, createDriver: (): ServerDriver => new ServerDriver(address, protocol) };
  return { name: address.name, db: new Kysely<Schema>({ dialect }), flavor: protocol.flavor };
}
