import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { choice, type Options } from "./address-options.ts";
import { badUrl } from "./address-text.ts";

type TlsMode = "disable" | "allow" | "prefer" | "require" | "verify-ca" | "verify-full";

/** With other clients' words for each. */
const MODES: Record<TlsMode, string[]> = {
  disable: ["disabled", "false"],
  allow: [],
  prefer: ["preferred"],
  require: ["required", "no-verify", "skip-verify", "accept-invalid-certs", '{"rejectunauthorized":false}'],
  "verify-ca": [],
  "verify-full": ["verify-identity", "true", "strict", '{"rejectunauthorized":true}'],
};

export interface Tls {
  checksIssuer: boolean;
  checksHost: boolean;
  files: Partial<Record<"ca" | "cert" | "key" | "passphrase", string | undefined>>;
}

/** The ways to connect, in the order in which they are tried. False is in the clear. */
export function readTls(options: Options): (Tls | false)[] {
  const mode = modeOf(options);
  const mustBind = choice(options, "channel_binding", ["disable", "prefer", "require"]) === "require";
  if (mode === "disable") {
    if (mustBind) throw badUrl("has channel_binding=require, which needs TLS, and sslmode=disable. Remove one.");
    return [false];
  }
  const issuer = options.get("sslrootcert") ?? (mode === "verify-ca" ? usersIssuer() : undefined);
  const ca = issuer === "system" ? undefined : readPem("sslrootcert", issuer);
  if (mode === "verify-ca" && !ca) {
    throw badUrl("has sslmode=verify-ca and no sslrootcert. Add it, or use verify-full.");
  }
  const [cert, key] = ["sslcert", "sslkey"].map((name) => readPem(name, options.get(name)));
  const files = { ca, cert, key, passphrase: options.get("sslpassword") };
  // As in libpq, the issuer is checked whenever one is given.
  const checksHost = mode === "verify-full" || issuer === "system";
  const tls = { checksIssuer: checksHost || ca !== undefined, checksHost, files };
  if (mustBind || options.get("sslnegotiation") === "direct") return [tls];
  return mode === "allow" ? [false, tls] : mode === "prefer" ? [tls, false] : [tls];
}

function modeOf(options: Options): TlsMode {
  const written = options.get("sslmode")?.toLowerCase().replaceAll("_", "-").replaceAll(" ", "");
  if (written === undefined) return options.has("sslrootcert") || options.has("sslcert") ? "verify-full" : "allow";
  const modes = Object.keys(MODES) as TlsMode[];
  const mode = modes.find((each) => each === written || MODES[each].includes(written));
  if (!mode) throw badUrl(`has an sslmode that Squad does not take. Use one of ${modes.join(", ")}.`);
  return mode;
}

/** Where libpq looks. */
function usersIssuer(): string | undefined {
  const { APPDATA } = process.env;
  const file = join(APPDATA ? join(APPDATA, "postgresql") : join(homedir(), ".postgresql"), "root.crt");
  return existsSync(file) ? file : undefined;
}

function readPem(option: string, file: string | undefined): string | undefined {
  try {
    return file === undefined ? undefined : readFileSync(file, "utf8");
  } catch (error) {
    throw badUrl(`has an ${option} that cannot be read (${(error as Error).message}). Give the path of a PEM file.`);
  }
}
