import { badUrl, type WrittenAddress } from "./address-text.ts";

export type Options = Map<string, string>;

const SHARED = ["sslmode", "sslrootcert", "sslcert", "sslkey", "connect_timeout"];
const KNOWN = {
  postgres: [
    ...SHARED,
    ...["sslpassword", "sslnegotiation", "channel_binding", "options", "schema", "application_name"],
    ...["target_session_attrs", "gssencmode", "host", "port", "user", "password", "dbname"],
  ],
  mysql: [...SHARED, "socket"],
};
/** Other clients' words for libpq's options. They are taken for either server. */
const SYNONYMS: Record<string, string> = {
  sslca: "sslrootcert",
  ssl: "sslmode",
  tls: "sslmode",
  sslaccept: "sslmode",
  socketpath: "socket",
};
/** Hosts put these in their addresses for other clients' pools and sockets. None makes a connection safer. */
const IGNORED = [
  ...["pgbouncer", "supa", "workaround", "connectionlimit", "pooltimeout", "sockettimeout", "statementcachesize"],
  ...["keepalives", "keepalivesidle", "keepalivesinterval", "keepalivescount", "tcpusertimeout", "loadbalancehosts"],
  ...["fallbackapplicationname", "clientencoding", "sslcompression", "sslsni", "uselibpqcompat", "charset"],
  ...["parsetime", "reconnect"],
];
/** What stands in for an option that a PostgreSQL address leaves out. pg reads those for the login by itself. */
const VARIABLES = { sslmode: "PGSSLMODE", channel_binding: "PGCHANNELBINDING", connect_timeout: "PGCONNECT_TIMEOUT" };
const FILE_VARIABLES = { sslrootcert: "PGSSLROOTCERT", sslcert: "PGSSLCERT", sslkey: "PGSSLKEY" };

/** An unknown option is refused, so that a misspelt `sslmode` never means a connection in the clear. */
export function readOptions({ protocol, parts, options: written }: WrittenAddress): Options {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
  const known = KNOWN[protocol];
  const options = new Map(parts);
  for (const [word, value] of written) {
    if (IGNORED.includes(plain(word))) continue;
    const name = known.find((each) => plain(each) === plain(word) || each === SYNONYMS[plain(word)]);
    if (!name) throw badUrl(`has the unknown option "${word}". The options are ${known.join(", ")}.`);
    options.set(name, value);
  }
  if (protocol === "postgres") addEnvironment(options);
  return options;
}

function addEnvironment(options: Options): void {
  const fill = (variables: Record<string, string>): void => {
    for (const [name, variable] of Object.entries(variables)) {
      const value = process.env[variable];
      if (value && !options.has(name)) options.set(name, value);
    }
  };
  // Files in the address ask for a full check, which a variable must not weaken.
  if (!options.has("sslmode") && (options.has("sslrootcert") || options.has("sslcert"))) {
    options.set("sslmode", "verify-full");
  }
  fill(VARIABLES);
  if (options.has("sslmode")) fill(FILE_VARIABLES);
  if (!options.has("host")) fill({ host: "PGHOST", port: "PGPORT" });
  fill({ dbname: "PGDATABASE" });
}

/** The option's value, which must be one of `values`. */
export function choice<Value extends string>(options: Options, name: string, values: Value[]): Value | undefined {
  const value = options.get(name) as Value | undefined;
  if (value === undefined || values.includes(value)) return value;
  throw badUrl(`has a value of ${name} that Squad does not take. Use one of ${values.join(", ")}.`);
}
