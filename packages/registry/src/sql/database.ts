import {
  type ColumnDataType,
  type CompiledQuery,
  type Expression,
  type InsertQueryBuilder,
  type InsertResult,
  type Kysely,
  type RawBuilder,
  sql,
} from "kysely";

export type ColumnType = ColumnDataType | Expression<unknown>;

// biome-ignore lint/suspicious/noExplicitAny: Kysely's own type for "any schema"
export type AnySchema = any;
export type AnyInsert = InsertQueryBuilder<AnySchema, string, InsertResult>;

/** All that differs from one SQL database to the next. The stores' queries are written once, against this. */
export interface Flavor {
  /** Text of up to 1,024 bytes that can be indexed, and is compared byte for byte. */
  keyType: ColumnType;
  /** Like `keyType`, for short names of up to 128 bytes. */
  nameType: ColumnType;
  /** Text of any length. */
  textType: ColumnType;
  /** The database's clock, in whole milliseconds since the epoch. */
  now: RawBuilder<number>;
  /** How many values one statement may bind. */
  maxVariables: number;
  /** Where a row with the same `key` exists, `insert` sets its `replace` columns; with none, it leaves that row. */
  onConflict(insert: AnyInsert, key: string[], replace: string[]): AnyInsert;
  /** Each row as an array, where the driver makes those faster than objects. */
  selectArrays?(db: Kysely<AnySchema>, select: CompiledQuery): Promise<unknown[][]>;
  /** Runs one statement with each list of values, all or none, where that is faster than a long statement. */
  repeat?(db: Kysely<AnySchema>, statement: CompiledQuery, values: unknown[][]): Promise<unknown>;
  /** 0 for a store that has no tables yet. */
  readVersion(database: Database<AnySchema>, store: string): Promise<number>;
  writeVersion(database: Database<AnySchema>, store: string, version: number): Promise<void>;
  /** Waits in line behind the transactions that named the same `line`, where a row's lock makes no fair line. */
  queue?(db: Kysely<AnySchema>, line: string): Promise<void>;
  /** Tells the query planner that a table has grown, where it would otherwise learn that too late. */
  noteGrowth?(db: Kysely<AnySchema>, table: string): Promise<unknown>;
  /** Runs `migrate` while no other connection migrates. `name` is the database's. */
  alone(db: Kysely<AnySchema>, migrate: (db: Kysely<AnySchema>) => Promise<void>, name: string): Promise<void>;
}

export interface Database<Schema> {
  /** Names the database in messages. */
  name: string;
  db: Kysely<Schema>;
  flavor: Flavor;
}

/** Numbers, times in milliseconds among them. Every driver reads this type as a number, which is not so of `bigint`. */
export const NUMBER = "double precision";

/** `Flavor.onConflict`, as SQLite and PostgreSQL write it. */
export function onConflictUpdate(insert: AnyInsert, key: string[], replace: string[]): AnyInsert {
  return insert.onConflict((conflict) =>
    replace.length === 0
      ? conflict.columns(key).doNothing()
      : conflict.columns(key).doUpdateSet(Object.fromEntries(replace.map((c) => [c, sql.ref(`excluded.${c}`)]))),
  );
}
