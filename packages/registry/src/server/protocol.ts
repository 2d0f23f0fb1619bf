import type { Socket } from "node:net";
import type { Dialect } from "kysely";
import type { Flavor } from "../sql/database.ts";
import type { Address, Route } from "./address.ts";

/** A client that stops inside a transaction, as on a laptop that is shut, loses its locks after this many seconds. */
export const ABANDONED_AFTER = 45;

/** What an error that the server sent means. `conflict`: the transaction lost to another, and may be run again. */
export type Fault = "conflict" | "login" | "no-database" | "denied" | "too-long" | "damaged" | "lost" | "other";

/** Why a login failed, where the driver's own words would mislead. The message goes on from the server's name. */
export class LoginFault extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

/** One connection, as its driver offers it. */
export interface Client {
  query(sql: string, values: readonly unknown[]): Promise<unknown[]>;
  /** Says goodbye. */
  end(): Promise<void>;
}

/** All that differs from one kind of server to the next. */
export interface Protocol {
  dialect: Omit<Dialect, "createDriver">;
  flavor: Flavor;
  /** Connects `socket`, which the caller watches and destroys, and logs in. */
  connect(address: Address, route: Route, socket: Socket): Promise<Client>;
  /** The statement that starts a transaction. One that only reads must see a single moment. */
  begin(address: Address, readOnly: boolean): string;
  /** Undefined for an error that did not come from the server. */
  faultOf(error: unknown): Fault | undefined;
}

/** A wait for a lock ends well before the server would count as silent, and is then begun again. */
export function lockWaitSeconds({ timeout }: Address): number {
  return Math.floor(timeout / 2000);
}
