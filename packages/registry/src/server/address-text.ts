import { RegistryError } from "../registry-error.ts";

const PROTOCOLS: Record<string, WrittenAddress["protocol"]> = {
  postgres: "postgres",
  postgresql: "postgres",
  mysql: "mysql",
};
const ESCAPES = "In a password, write @ : / ? # and % as %40 %3A %2F %3F %23 and %25.";
// Not `URL`, which takes neither a user without a host nor a list of hosts.
const URL_PARTS = /^([a-z]+):\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^@/?#]*)(?:\/([^@?#]*))?(?:\?([^@#]*))?$/i;
const HOST_AND_PORT = /^(?:\[([\da-f:.]+)\]|([^:[\]\s]*))(?::(\d*))?$/i;
const KEYWORD_AND_VALUE = /\s*(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s'\\]|\\.)*))(?=\s|$)/gy;

/** An address taken apart, with nothing checked or filled in. */
export interface WrittenAddress {
  protocol: "postgres" | "mysql";
  /** What a URL says before its `?`, under libpq's keywords. `host` and `port` are lists with commas. */
  parts: Map<string, string>;
  options: [name: string, value: string][];
}

/** Errors never quote the text: in an address that is wrong, there is no telling which part is the password. */
export function badUrl(fault: string): RegistryError {
  return new RegistryError("bad-store-url", `The store's URL ${fault}`);
}

/** Reads a URL, or libpq's other form: `host=db.example.com dbname=squad`. */
export function splitAddress(text: string): WrittenAddress {
  const address = /^\w+\s*=/.test(text.trim()) ? splitKeywords(text.trim()) : splitUrl(text.trim());
  if (address) return address;
  throw badUrl(`cannot be read. Write postgres://user:password@host:5432/database, or mysql://…. ${ESCAPES}`);
}

function splitKeywords(text: string): WrittenAddress | null {
  const pairs = [...text.matchAll(KEYWORD_AND_VALUE)];
  if (pairs.map(([whole]) => whole).join("") !== text) return null;
  const options = pairs.map(([, name = "", quoted, bare = ""]): [string, string] => [
    name,
    (quoted ?? bare).replace(/\\(.)/g, "$1"),
  ]);
  return { protocol: "postgres", parts: new Map(), options };
}

function splitUrl(text: string): WrittenAddress | null {
  const [, scheme = "", user = "", password = "", places = "", path = "", query = ""] = URL_PARTS.exec(text) ?? [];
  const protocol = Object.hasOwn(PROTOCOLS, scheme.toLowerCase()) && PROTOCOLS[scheme.toLowerCase()];
  const hosts = places.split(",").map((place) => HOST_AND_PORT.exec(place));
  if (!protocol || hosts.includes(null)) return null;
  const parts = {
    user,
    password,
    host: hosts.map((host) => host?.[1] ?? host?.[2]).join(),
    port: hosts.map((host) => host?.[3]).join(),
    dbname: path.replace(/\/$/, ""),
  };
  const options = query
    .split("&")
    .filter(Boolean)
    .map((pair): [string, string] => {
      const [name = "", ...rest] = pair.split("=");
      // Some hosts write a space in `options` as +. In a password or a path, a + is itself.
      return [decode(name), decode(name === "options" ? rest.join("=").replaceAll("+", " ") : rest.join("="))];
    });
  const given = Object.entries(parts).filter(([, value]) => value !== "");
  return { protocol, parts: new Map(given.map(([name, value]) => [name, decode(value)])), options };
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw badUrl(`has a stray %. ${ESCAPES}`);
  }
}
