import { messageOf } from "@squad/errors";
import { useEffect, useState } from "preact/hooks";
import type { Failure } from "../../protocol.ts";

type Query = Record<string, string | number | undefined>;

export function get<Result>(route: string, query: Query = {}, signal?: AbortSignal): Promise<Result> {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return request(`/api/${route}?${new URLSearchParams(given)}`, { signal });
}

export function post<Result>(route: string, body: object): Promise<Result> {
  const headers = { "Content-Type": "application/json" };
  return request(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
}

async function request<Result>(address: string, options: RequestInit): Promise<Result> {
  const response = await fetch(address, options).catch(() => {
    throw new Error("Squad does not answer. Check that squad ui is still running.");
  });
  if (response.ok) return response.json();
  if (response.status === 401) throw new Error("squad ui has been started again. Open the address that it printed.");
  const failure: Failure = await response.json().catch(() => ({ message: response.statusText }));
  throw new Error(failure.message);
}

export interface Loaded<Data> {
  /** While the same thing is loaded again, what was there stays. */
  data: Data | undefined;
  problem: string | undefined;
  isLoading: boolean;
  reload(): void;
}

/** Loads a route, and loads it again when `version` changes. So it does for `options`, which join the query. */
export function useLoaded<Data>(
  route: string,
  query: Query = {},
  version: unknown = 0,
  options: Query = {},
): Loaded<Data> {
  const [reloads, setReloads] = useState(0);
  const subject = JSON.stringify([route, query]);
  const attempt = JSON.stringify([subject, version, options, reloads]);
  const [result, setResult] = useState<{ subject?: string; attempt?: string; data?: Data; problem?: string }>({});
  useEffect(() => {
    const left = new AbortController();
    get<Data>(route, { ...query, ...options }, left.signal)
      .then(
        (data) => ({ data }),
        (error: unknown) => ({ problem: messageOf(error) }),
      )
      .then((outcome) => left.signal.aborted || setResult({ subject, attempt, ...outcome }));
    return (): void => left.abort();
  }, [attempt]);
  const { data, problem } = result.subject === subject ? result : ({} as typeof result);
  return { data, problem, isLoading: result.attempt !== attempt, reload: () => setReloads((count) => count + 1) };
}
