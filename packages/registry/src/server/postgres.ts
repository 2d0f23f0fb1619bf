import { createHash } from "node:crypto";
import type { ConnectionOptions } from "node:tls";
import { type Kysely, PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from "kysely";
import pg from "pg";
import { type AnySchema, onConflictUpdate } from "../sql/database.ts";
import type { Address, Route } from "./address.ts";
import { connectBound } from "./channel-binding.ts";
import { ABANDONED_AFTER, type Client, type Fault, LoginFault, lockWaitSeconds, type Protocol } from "./protocol.ts";
import { versionTable } from "./versions.ts";

/** By SQLSTATE. PgBouncer gives 08P01 for everything, so its words count too. */
const FAULTS: [RegExp, Fault][] = [
  [/^(40001|40P01|55P03)/, "conflict"],
  [/^28/, "login"],
  [/^3[DF]000/, "no-database"],
  [/^(42501|25006)/, "denied"],
  [/^54000/, "too-long"],
  [/^(42P01|42703)/, "damaged"],
  [/^08P01 .*(authentication failed|no such user)/, "login"],
  [/^08P01 no such database/, "no-database"],
  [/^(08|57P|25P03)/, "lost"],
];

// PostgreSQL's text cannot hold NUL, so it is stored as the noncharacter U+FFFF and a 0, and U+FFFF is doubled.
const toStored = (text: string): string => text.replace(/[\0\uffff]/g, (c) => (c === "\0" ? "\uffff0" : c + c));
const fromStored = (text: string): string => text.replace(/\uffff([0\uffff])/g, (_, c) => (c === "0" ? "\0" : c));

export const postgres: Protocol = {
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createQueryCompiler: () => new PostgresQueryCompiler(),
    createIntrospector: (db) => new PostgresIntrospector(db),
  },
  flavor: {
    keyType: sql`text collate "C"`,
    nameType: sql`text collate "C"`,
    textType: "text",
    // Not now(), which stands still while a transaction waits for its turn.
    now: sql<number>`floor(extract(epoch from clock_timestamp()) * 1000)::double precision`,
    maxVariables: 32_767,
    onConflict: onConflictUpdate,
    ...versionTable(sql`current_schema()`),
    queue,
    // Until a table is analysed, the planner takes it for a small one, and a claim among many tasks takes minutes.
    noteGrowth: (db, table) => sql`analyze (skip_locked) ${sql.table(table)}`.execute(db),
    alone: (db, migrate) =>
      db.transaction().execute(async (locked) => {
        await queue(locked, "migration");
        await migrate(locked);
      }),
  },

  async connect(address, route, socket): Promise<Client> {
    const { user, password, database, options } = address;
    const binding = options.get("channel_binding") ?? "disable";
    const client = new pg.Client({
      ...{ host: route.host, port: route.port, user, password, database },
      ...(route.tls && options.get("sslnegotiation") === "direct" && { sslnegotiation: "direct" }),
      stream: () => socket,
      ssl: tlsOptions(route),
      options: startupOptions(address),
      enableChannelBinding: binding !== "disable",
      application_name: options.get("application_name"),
      fallback_application_name: "squad",
    });
    client.setTypeParser(pg.types.builtins.TEXT, fromStored);
    // The next statement fails too, and reports it.
    client.on("error", () => {});
    await (binding === "require" ? connectBound(client) : client.connect()).catch(explainPooler);
    if ((options.get("target_session_attrs") ?? "any") !== "any") await refuseStandby(client);
    return {
      async query(text, values): Promise<unknown[]> {
        const stored = values.map((value) => (typeof value === "string" ? toStored(value) : value));
        return (await client.query(text, stored)).rows ?? [];
      },
      end: () => client.end(),
    };
  },

  // Settings last for one transaction, so that they hold behind a pooler too. A writer reads what is committed, since a
  // snapshot would be from before its turn.
  begin: (address, readOnly) =>
    `begin isolation level ${readOnly ? "repeatable read read only" : "read committed"};
    set local lock_timeout = '${lockWaitSeconds(address)}s';
    set local idle_in_transaction_session_timeout = '${ABANDONED_AFTER}s';
    set local extra_float_digits = 3`,

  faultOf: (error) =>
    error instanceof pg.DatabaseError
      ? (FAULTS.find(([pattern]) => pattern.test(`${error.code} ${error.message}`))?.[1] ?? "other")
      : undefined,
};

/**
 * Those who wait for a row all wake at each commit, and lock_timeout starts anew for the losers, who may then be silent
 * for any time. An advisory lock is one wait, first come first served.
 */
async function queue(db: Kysely<AnySchema>, line: string): Promise<void> {
  const key = createHash("sha256").update(`squad ${line}`).digest().readBigInt64BE();
  await sql`select pg_advisory_xact_lock(${String(key)}::bigint)`.execute(db);
}

/** `schema` is Prisma's word. Its usual value is the default, which a pooler would refuse to be told. */
function startupOptions({ options }: Address): string | undefined {
  const schema = options.get("schema") ?? "public";
  if (schema === "public") return options.get("options");
  const quoted = `"${schema.replaceAll('"', '""')}"`.replace(/[\\\s]/g, "\\$&");
  return `${options.get("options") ?? ""} -csearch_path=${quoted}`.trim();
}

function explainPooler(error: Error): never {
  if (!error.message.startsWith("unsupported startup parameter")) throw error;
  throw new LoginFault(
    `is a pooler that takes no options at the login (${error.message})`,
    "Remove options and schema from the URL. To choose a schema, run: ALTER ROLE <user> SET search_path = <schema>",
  );
}

async function refuseStandby(client: pg.Client): Promise<void> {
  const { rows } = await client.query("show transaction_read_only");
  if (rows[0]?.transaction_read_only === "on") throw new LoginFault("is read-only", "Name the primary server.");
}

function tlsOptions({ tls, host }: Route): ConnectionOptions | false {
  if (!tls) return tls;
  const anyHost = { checkServerIdentity: (): undefined => undefined };
  return { ...tls.files, host, rejectUnauthorized: tls.checksIssuer, ...(!tls.checksHost && anyHost) };
}
