import type { Compilable, Insertable, Kysely } from "kysely";
import type { AnyInsert, AnySchema, Database, Flavor } from "./database.ts";

// Longer statements are slower to build and no faster to run.
const MAX_ROWS = 500;
const MANY_ROWS = 200;
// MySQL refuses a statement over its max_allowed_packet, which may be as low as 4 MB.
const MAX_CHARACTERS = 1_000_000;

/** Splits `items` so that no statement binds more values, or more text, than the database allows. */
function* batches<T>(flavor: Flavor, items: readonly T[], variablesEach = 1): Generator<T[]> {
  const size = Math.min(MAX_ROWS, Math.floor(flavor.maxVariables / variablesEach));
  let [start, characters] = [0, 0];
  for (const [index, item] of items.entries()) {
    const more = charactersIn(item);
    if (index - start === size || (index > start && characters + more > MAX_CHARACTERS)) {
      yield items.slice(start, index);
      [start, characters] = [index, 0];
    }
    characters += more;
  }
  if (start < items.length) yield items.slice(start);
}

function charactersIn(item: unknown): number {
  if (typeof item === "string") return item.length;
  let sum = 0;
  for (const value of Object.values(item as object)) if (typeof value === "string") sum += value.length;
  return sum;
}

interface Conflict<Row> {
  key: (keyof Row & string)[];
  /** The columns to overwrite. Default: all but the key. With none, the stored row wins. */
  replace?: (keyof Row & string)[];
}

/** Inserts any number of rows, which must all have the same columns and, with `conflict`, different keys. */
export async function insertAll<Schema, Table extends keyof Schema & string>(
  { db, flavor }: Database<Schema>,
  table: Table,
  rows: readonly Insertable<Schema[Table]>[],
  conflict?: Conflict<Schema[Table]>,
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const key: string[] = conflict?.key ?? [];
  const replace = conflict?.replace ?? columns.filter((column) => !key.includes(column));
  const insertOf = (values: object): AnyInsert => {
    const insert = (db as Kysely<AnySchema>).insertInto<string>(table).values(values);
    return conflict ? flavor.onConflict(insert, key, replace) : insert;
  };
  if (flavor.repeat && rows.length >= MANY_ROWS) {
    const statement = insertOf(Object.fromEntries(columns.map((column) => [column, ""]))).compile();
    const values = rows.map((row) => columns.map((column) => (row as Record<string, unknown>)[column]));
    await flavor.repeat(db, statement, values);
  } else for (const batch of batches(flavor, rows, columns.length)) await insertOf(batch).execute();
  if (rows.length >= MANY_ROWS) await flavor.noteGrowth?.(db, table);
}

/** Each row's values, in the order that they were selected. */
export async function selectArrays<Values extends unknown[]>(
  { db, flavor }: Database<AnySchema>,
  select: Compilable<object>,
): Promise<Values[]> {
  const query = select.compile();
  const rows = (await flavor.selectArrays?.(db, query)) ?? (await db.executeQuery(query)).rows.map(Object.values);
  return rows as Values[];
}

/** Runs `query` on the keys, a batch at a time, and joins the results. */
export async function inBatches<Key, Row>(
  flavor: Flavor,
  keys: readonly Key[],
  query: (batch: Key[]) => Promise<Row[]>,
): Promise<Row[]> {
  const results: Row[][] = [];
  for (const batch of batches(flavor, keys)) results.push(await query(batch));
  return results.flat();
}
