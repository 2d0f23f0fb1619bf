import type { SpecStore } from "@squad/registry";

const KEPT_RESULTS = 4;

/**
 * A result that is worked out once for each `key`. The last few are kept, so that commands on different paths or with
 * different thresholds do not push each other out. `kind` ends in the version of the value's shape.
 */
export async function cached<Value>(
  store: SpecStore,
  kind: string,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const stored = await readResult<Value>(store, kind, key);
  if (stored !== undefined) return stored;
  const value = await compute();
  await storeResult(store, kind, key, value);
  return value;
}

export async function readResult<Value>(store: SpecStore, kind: string, key: string): Promise<Value | undefined> {
  const stored = (await store.readCache(kind)).get(key);
  return stored === undefined ? undefined : JSON.parse(stored.slice(stored.indexOf(" ")));
}

export async function storeResult(store: SpecStore, kind: string, key: string, value: unknown): Promise<void> {
  const others = [...(await store.readCache(kind))].filter(([other]) => other !== key);
  const newestFirst = others.sort(([, a], [, b]) => Number.parseInt(b, 10) - Number.parseInt(a, 10));
  const dropped = newestFirst.slice(KEPT_RESULTS - 1).map(([old]) => old);
  await store.writeCache(kind, new Map([[key, `${Date.now()} ${JSON.stringify(value)}`]]), dropped);
}
