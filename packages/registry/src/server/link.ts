import { Socket } from "node:net";
import { RegistryError } from "../registry-error.ts";
import { Conflict } from "../sql/transactions.ts";
import type { Address, Route } from "./address.ts";
import { type Client, type Fault, LoginFault, type Protocol } from "./protocol.ts";

// Silence is counted in ticks, so that time in which this process was busy or asleep is not held against the server.
const TICK = 250;

const CHECK_SERVER = "Check that the server is running and can be reached from here, then try again.";

const NO_TLS = /does not support (SSL|secure)/;

class TlsRefusal extends RegistryError {}

/** One connection to a server. Every call ends in time, and fails only with a `RegistryError`. */
export class Link {
  readonly #socket = new Socket().on("error", () => {});
  #client: Client | undefined;
  /** Why the link was given up, if it was. */
  failure: "silent" | "lost" | undefined;

  private constructor(
    private readonly address: Address,
    private readonly protocol: Protocol,
  ) {}

  /** Tries each host in turn. A host's next route is tried only if it turned down the last for its TLS, or lack of it. */
  static async open(address: Address, protocol: Protocol): Promise<Link> {
    let failure: Error | undefined;
    for (const routes of address.hosts) {
      for (const route of routes) {
        try {
          return await Link.#openBy(address, route, protocol);
        } catch (error) {
          if (!failure || !NO_TLS.test((error as Error).message)) failure = error as Error;
          if (!(error instanceof TlsRefusal)) break;
        }
      }
    }
    throw failure;
  }

  static async #openBy(address: Address, route: Route, protocol: Protocol): Promise<Link> {
    const link = new Link(address, protocol);
    try {
      link.#client = await link.#watch(() => protocol.connect(address, route, link.#socket));
      return link;
    } catch (error) {
      link.#socket.destroy();
      throw error;
    }
  }

  query(sql: string, values: readonly unknown[] = []): Promise<unknown[]> {
    return this.#watch(() => (this.#client as Client).query(sql, values));
  }

  async close(): Promise<void> {
    if (!this.failure) await this.#watch(() => (this.#client as Client).end()).catch(() => {});
    this.#giveUp("lost");
  }

  async #watch<T>(call: () => Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      let [heard, quiet] = [this.#socket.bytesRead, 0];
      timer = setInterval(() => {
        quiet = this.#socket.bytesRead === heard ? quiet + TICK : 0;
        heard = this.#socket.bytesRead;
        if (quiet < this.address.timeout) return;
        reject(new Error("silent"));
        this.#giveUp("silent");
      }, TICK);
    });
    try {
      return await Promise.race([silence, call()]);
    } catch (error) {
      const fault = this.protocol.faultOf(error) ?? "lost";
      if (fault === "lost") this.#giveUp("lost");
      throw this.#explain(fault, error as NodeJS.ErrnoException);
    } finally {
      clearInterval(timer);
    }
  }

  #giveUp(failure: "silent" | "lost"): void {
    this.failure ??= failure;
    this.#socket.destroy();
  }

  /** The driver's error is not kept as the cause: it may hold the statement, or the settings of the connection. */
  #explain(fault: Fault, error: NodeJS.ErrnoException): RegistryError {
    const { name, timeout } = this.address;
    const said = (error.message || String(error.code)).replace(/\.$/, "");
    const unavailable = (cause: string, fix: string): RegistryError =>
      new RegistryError("store-unavailable", `${name} ${cause}. ${fix}`);
    if (this.failure === "silent") return unavailable(`gave no answer for ${timeout / 1000} seconds`, CHECK_SERVER);
    if (error instanceof LoginFault) return unavailable(said, error.fix);
    if (fault === "conflict") return new Conflict(name);
    if (/\b(SSL|TLS)\b|certificate|secure|encryption/i.test(said) && !this.#client) {
      const fix = "Check sslmode and sslrootcert in its URL.";
      return new TlsRefusal("store-unavailable", `${name} cannot be connected to (${said}). ${fix}`);
    }
    if (fault === "login" || /^SASL/.test(said)) {
      return unavailable(`refused the login (${said})`, "Check the user and the password in its URL.");
    }
    switch (fault) {
      case "no-database":
        return unavailable(`cannot be opened (${said})`, "Create the database on the server: Squad makes only tables.");
      case "denied":
        return unavailable(`refused (${said})`, "The user needs the right to create, read and change tables there.");
      case "too-long": {
        const limits = "An id or path may have 1,024 bytes, and a name, type or status 128";
        const fix = `${limits}. On MySQL, one record must also fit max_allowed_packet.`;
        return new RegistryError("store-limit", `${name} cannot hold a value that long (${said}). ${fix}`);
      }
      case "damaged":
        return new RegistryError("store-damaged", `${name} is damaged (${said}). Restore it from a backup.`);
      case "other":
        return unavailable(`reported an error (${said})`, "See the server's log.");
      default:
        return unavailable(`${this.#client ? "closed the connection" : "cannot be reached"} (${said})`, CHECK_SERVER);
    }
  }
}
