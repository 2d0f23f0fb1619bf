import type { SpecStore } from "../spec-store.ts";

export interface LocalSpecStoreOptions {
  /** The SQLite file. It and its folder are created if need be. */
  file: string;
  /** Told when a damaged file has been set aside. */
  onWarning?: (message: string) => void;
}

/** Kysely and SQLite are loaded only now. */
export async function openLocalSpecStore({ file, onWarning }: LocalSpecStoreOptions): Promise<SpecStore> {
  return (await import("./file-spec-store.ts")).openFileSpecStore(file, onWarning);
}
