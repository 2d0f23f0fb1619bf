import type { TeamStore } from "./team-store.ts";

/** A connection of its own to a store's server. It is made again after a loss, and fails only with a `RegistryError`. */
export interface SqlConnection {
  /** Runs `sql` as one transaction, and gives its rows. It may run twice if the connection is lost. */
  query(sql: string, values?: readonly unknown[]): Promise<unknown[]>;
  close(): Promise<void>;
}

export interface PostgresAccess {
  project: string;
  connect(): Promise<SqlConnection>;
}

export interface SqlTeamStore extends TeamStore {
  postgres?: PostgresAccess | undefined;
}

/** For what keeps tables of its own beside a team's. Undefined unless the store is on PostgreSQL. */
export function postgresOf(store: TeamStore): PostgresAccess | undefined {
  return (store as SqlTeamStore).postgres;
}
