import type { SpecStore } from "../spec-store.ts";
import { type LocalSpecStoreOptions, openLocalSpecStore } from "./open-local-spec-store.ts";

export type SpecStoreOptions =
  | LocalSpecStoreOptions
  | {
      /** `postgres://…` or `mysql://…`. A database holds the specs of one project. */
      url: string;
    };

/** Opens a store that many processes may use at once. Kysely and the one driver are loaded only now. */
export async function openSpecStore(options: SpecStoreOptions): Promise<SpecStore> {
  if ("url" in options) return (await import("./server-spec-store.ts")).openServerSpecStore(options.url);
  return openLocalSpecStore(options);
}
