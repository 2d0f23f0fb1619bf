import { maskEmails } from "./emails.ts";
import { maskPatterns } from "./patterns.ts";
import { SECRET_KEY } from "./settings.ts";
import { MaskedStream } from "./stream.ts";

// Anything shorter is a placeholder, as local servers take, and would match ordinary words.
const SHORTEST_SECRET = 8;
const SECRET_WITHIN_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)_/i;
/** These name a secret, or say where it is. Git's `GIT_CONFIG_KEY_0` holds the name of a setting. */
const ABOUT_A_SECRET = /^(OLD)?PWD$|_(FILE|PATH|DIR|URL|NAME|TYPE)$|^GIT_CONFIG_KEY_/i;

export interface MaskerOptions {
  /** The values of those variables whose names say that they are secret are masked. */
  environment?: NodeJS.ProcessEnv | undefined;
  /** Values known to be secret. */
  secrets?: readonly string[] | undefined;
  /** Whether to mask what only looks like a secret, too. Default: true. */
  patterns?: boolean | undefined;
  /** What stands in a secret's place. Default: `[secret]`. */
  mark?: string | undefined;
  /** If given, it stands in the place of each e-mail address. */
  emailMark?: string | undefined;
}

export interface Masker {
  mask(text: string): string;
  /** For text that arrives in pieces. */
  stream(): MaskedStream;
}

export function createMasker(options: MaskerOptions = {}): Masker {
  const { environment = {}, secrets = [], patterns = true, mark = "[secret]", emailMark } = options;
  const known = [...secrets, ...secretsIn(environment)]
    .flatMap((secret) => [secret.trim(), ...secret.split(/\s+/)])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  const mask = (text: string): string => {
    const withoutKnown = known.reduce((rest, secret) => rest.replaceAll(secret, mark), text);
    const masked = patterns ? maskPatterns(withoutKnown, mark) : withoutKnown;
    return emailMark ? maskEmails(masked, emailMark) : masked;
  };
  return { mask, stream: () => new MaskedStream(mask) };
}

function secretsIn(environment: NodeJS.ProcessEnv): string[] {
  return Object.entries(environment).flatMap(([name, value = ""]) => {
    const isSecret = (SECRET_KEY.test(name) || SECRET_WITHIN_NAME.test(name)) && !ABOUT_A_SECRET.test(name);
    return isSecret && !/^\/[\w.-]+\/[\w./-]+$/.test(value) ? [value] : [];
  });
}
