import { MysqlAdapter, MysqlIntrospector, MysqlQueryCompiler, sql } from "kysely";
import { createConnection, type SslOptions } from "mysql2/promise";
import { Conflict } from "../sql/transactions.ts";
import { type Address, isSocket, type Route } from "./address.ts";
import { ABANDONED_AFTER, type Client, type Fault, LoginFault, lockWaitSeconds, type Protocol } from "./protocol.ts";
import { versionTable } from "./versions.ts";

/** By error number. Dolt reports a commit that it cannot merge as 1213, a deadlock. */
const FAULTS: [number[], Fault][] = [
  [[1020, 1205, 1213], "conflict"],
  [[1045, 1698], "login"],
  [[1049], "no-database"],
  [[1044, 1142, 1290], "denied"],
  [[1153, 1406], "too-long"],
  [[1054, 1146], "damaged"],
  [[1053, 1927, 4031], "lost"],
];

/** Dolt gives this number for most errors, so its words must tell. */
const UNKNOWN_ERROR = 1105;
const DOLT_NUMBERS: [RegExp, number][] = [
  [/is too large for column/, 1406],
  [/already exists|^duplicate key name/i, 1050],
  [/^(command denied|access denied)|read only mode|locked to writes/i, 1142],
  [/^database not found/, 1049],
  [/could not be found in any table|does not have column/, 1054],
  [/^serialization failure/, 1213],
];

/** A table, column or index exists. Making one commits at once, so a migration that was cut short meets its own work. */
const ALREADY_MADE = [1050, 1060, 1061];

interface ServerError {
  errno: number;
  sqlMessage?: string;
}

export const mysql: Protocol = {
  dialect: {
    createAdapter: () => new MysqlAdapter(),
    createQueryCompiler: () => new MysqlQueryCompiler(),
    createIntrospector: (db) => new MysqlIntrospector(db),
  },
  flavor: {
    // No collation that MySQL, MariaDB and Dolt share tells "a" from "a ". Two keys and two names fit in one index.
    keyType: sql`varbinary(1024)`,
    nameType: sql`varbinary(128)`,
    textType: sql`longtext character set utf8mb4 collate utf8mb4_bin`,
    now: sql<number>`timestampdiff(microsecond, '1970-01-01 00:00:00', utc_timestamp(3)) div 1000`,
    maxVariables: 65_535,
    onConflict: (insert, key, replace) =>
      insert.onDuplicateKeyUpdate(
        Object.fromEntries((replace.length > 0 ? replace : key).map((c) => [c, sql`values(${sql.ref(c)})`])),
      ),
    ...versionTable(sql`database()`),
    alone: (db, migrate, name) =>
      db.connection().execute(async (connection) => {
        const { rows } = await sql<{ won: number }>`select get_lock('squad migration', 1) as won`.execute(connection);
        if (rows[0]?.won !== 1) throw new Conflict(name);
        const release = sql`select release_lock('squad migration')`;
        // A connection that is lost has released it.
        await migrate(connection).finally(() => release.execute(connection).catch(() => {}));
      }),
  },

  async connect(address, route, socket): Promise<Client> {
    const [{ user, password, database }, { host, port }] = [address, route];
    const connection = await createConnection({
      ...{ host, port, user, password, database },
      ssl: tlsOptions(route),
      ...(isSocket(host) && { socketPath: host }),
      stream: () => (isSocket(host) ? socket.connect(host) : socket.connect(port, host).setNoDelay()),
      connectTimeout: 0,
      charset: "utf8mb4_bin",
      decimalNumbers: true,
      trace: false,
    }).catch(explainLogin);
    // The next statement fails too, and reports it.
    connection.on("error", () => {});
    // Strict, or a key that is too long would be cut short and taken for another.
    await connection.query("set names utf8mb4, autocommit = 1, sql_mode = 'STRICT_ALL_TABLES'");
    for (const setting of engineSettings(address)) {
      await connection.query(`set session ${setting}`).catch((error: ServerError) => {
        if (!error.sqlMessage) throw error;
      });
    }
    return {
      async query(text, values): Promise<unknown[]> {
        const [rows] = await connection.query(text, [...values]).catch((error: ServerError) => {
          if (ALREADY_MADE.includes(numberOf(error))) return [];
          throw error;
        });
        return Array.isArray(rows) ? rows.map(withTextKeys) : [];
      },
      end: () => connection.end(),
    };
  },

  // The snapshot is taken by the first read, which for a writer comes after its turn has begun.
  begin: (_, readOnly) => `start transaction${readOnly ? " read only" : ""}`,

  faultOf(error): Fault | undefined {
    if (!(error as ServerError).sqlMessage) return undefined;
    return FAULTS.find(([numbers]) => numbers.includes(numberOf(error as ServerError)))?.[1] ?? "other";
  },
};

function numberOf({ errno, sqlMessage = "" }: ServerError): number {
  return errno === UNKNOWN_ERROR ? (DOLT_NUMBERS.find(([words]) => words.test(sqlMessage))?.[1] ?? errno) : errno;
}

/** mysql2's own advice names options that Squad's URL does not have. */
function explainLogin(error: Error): never {
  if (!error.message.includes("RSA public key")) throw error;
  throw new LoginFault("takes this user's password only over TLS", "Add sslmode=require or verify-full to its URL.");
}

/** Dolt has no row locks and one engine, so a server may refuse any of these. */
function engineSettings(address: Address): string[] {
  return [
    "transaction isolation level repeatable read",
    `wait_timeout = ${ABANDONED_AFTER}`,
    `default_storage_engine = InnoDB, innodb_lock_wait_timeout = ${lockWaitSeconds(address)}`,
  ];
}

function withTextKeys(row: object): object {
  const cells = row as Record<string, unknown>;
  for (const column in cells) if (Buffer.isBuffer(cells[column])) cells[column] = cells[column].toString();
  return cells;
}

function tlsOptions({ tls }: Route): SslOptions | undefined {
  if (!tls) return undefined;
  return { ...tls.files, rejectUnauthorized: tls.checksIssuer, verifyIdentity: tls.checksHost };
}
