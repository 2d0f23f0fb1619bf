import { existsSync } from "node:fs";
import { isIP } from "node:net";
import { choice, type Options, readOptions } from "./address-options.ts";
import { badUrl, splitAddress } from "./address-text.ts";
import { readTls, type Tls } from "./address-tls.ts";

const DEFAULT_TIMEOUT_SECONDS = 10;
const LONGEST_TIMEOUT_SECONDS = 3600;
const PORTS = { postgres: 5432, mysql: 3306 };
/** Where PostgreSQL's socket is on most Linux systems. Elsewhere it is in /tmp. */
const SOCKET_FOLDER = "/var/run/postgresql";

/** One way to reach a server. */
export interface Route {
  /** A path stands for a Unix socket: its folder on PostgreSQL, the file on MySQL. */
  host: string;
  port: number;
  tls: Tls | false;
}

export interface Address {
  protocol: "postgres" | "mysql";
  /** The URL without its password and options. Nothing else of an address is ever shown. */
  name: string;
  /** For each host, its routes. Both are tried in order. */
  hosts: Route[][];
  user: string | undefined;
  password: string | undefined;
  database: string;
  /** For how many milliseconds the server may be silent. */
  timeout: number;
  options: Options;
}

export const isSocket = (host: string): boolean => host.startsWith("/");

export function parseAddress(text: string): Address {
  const written = splitAddress(text);
  const { protocol } = written;
  const options = readOptions(written);
  const [user, password, database] = ["user", "password", "dbname"].map((name) => options.get(name) || undefined);
  if (!database) throw badUrl("names no database. End it with one, such as /squad.");
  choice(options, "gssencmode", ["disable", "prefer"]);
  choice(options, "sslnegotiation", ["postgres", "direct"]);
  choice(options, "target_session_attrs", ["any", "read-write", "primary"]);
  const places = placesOf(protocol, options);
  const ways = readTls(options);
  // mysql2 would compare the certificate with "localhost".
  if (
    protocol === "mysql" &&
    ways.some((tls) => tls !== false && tls.checksHost) &&
    places.some(({ host }) => isIP(host))
  ) {
    throw badUrl("has sslmode=verify-full and an IP address. Give the server's name, or use verify-ca.");
  }
  const shown = places.map(({ host, port }) => `${isIP(host) === 6 ? `[${host}]` : encodeURIComponent(host)}:${port}`);
  return {
    protocol,
    name: `${protocol}://${user ? `${encodeURIComponent(user)}@` : ""}${shown.join()}/${database}`,
    // A socket never has TLS.
    hosts: places.map((place) => (isSocket(place.host) ? [false as const] : ways).map((tls) => ({ ...place, tls }))),
    user,
    password,
    database,
    timeout: timeoutSeconds(options) * 1000,
    options,
  };
}

function placesOf(protocol: Address["protocol"], options: Options): Omit<Route, "tls">[] {
  const hosts = (options.get("socket") ?? options.get("host") ?? "").split(",");
  const ports = (options.get("port") ?? "").split(",");
  return hosts.map((host, index) => {
    const port = Number(ports[ports.length === 1 ? 0 : index] || PORTS[protocol]);
    if (!Number.isInteger(port) || port < 1 || port > 65_535) throw badUrl("has a wrong port. Give 1 to 65535.");
    if (!host && protocol === "mysql") throw badUrl("names no host. Write mysql://user:password@host:3306/database.");
    return { host: host || (existsSync(SOCKET_FOLDER) ? SOCKET_FOLDER : "/tmp"), port };
  });
}

/** In libpq, 0 means no limit and 1 means 2. */
function timeoutSeconds(options: Options): number {
  const seconds = Number(options.get("connect_timeout") || DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds >= 0 && seconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw badUrl(`has a wrong connect_timeout. Give 2 to ${LONGEST_TIMEOUT_SECONDS} seconds.`);
  }
  return seconds === 0 ? LONGEST_TIMEOUT_SECONDS : Math.max(seconds, 2);
}
