import { useEffect, useState } from "preact/hooks";

type Params = Record<string, string | null | undefined>;

/** What the page shows, kept after the `#` so that reload and Back work, also from a file: `#specs?q=login`. */
export interface Address {
  view: string;
  params: Record<string, string | undefined>;
}

export function readAddress(): Address {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function hrefTo(view: string, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size > 0 ? `#${view}?${query}` : `#${view}`;
}

/** The present address with some parameters changed. An empty one is dropped. */
export function hrefWith(changes: Params): string {
  const { view, params } = readAddress();
  return hrefTo(view, { ...params, ...changes });
}

/** Changes filters and the like, which get no entry of their own in the history. */
export function setParams(changes: Params): void {
  history.replaceState(null, "", hrefWith(changes));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useAddress(): Address {
  const [address, setAddress] = useState(readAddress);
  useEffect(() => {
    const update = (): void => setAddress(readAddress());
    addEventListener("hashchange", update);
    update();
    return (): void => removeEventListener("hashchange", update);
  }, []);
  return address;
}
