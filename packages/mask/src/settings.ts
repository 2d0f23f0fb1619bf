// In a setting, a wrong guess only hides a value from a display, so these rules guess more widely than those for prose.

const SECRET_WORD = "(?:key|token|secret|passw(?:or)?d|pwd|auth(?:orization)?|credentials?|cookie|sig)";
export const SECRET_KEY = new RegExp(`${SECRET_WORD}s?$`, "i");
export const SECRET_FLAG = new RegExp(`^-.*${SECRET_WORD}$`, "i");
/** Each has two groups: what comes before the secret, and the secret. */
const SECRETS_IN_TEXT = [
  /(:\/\/[^\s:/@]*:)(\S+)(?=@)/g,
  /(https?:\/\/)([^\s:/@]+)(?=@)/g,
  new RegExp(`(${SECRET_WORD}(?:=|: ?)(?:Bearer |Basic )?)([^\\s&]+)`, "gi"),
  new RegExp(`^(-[\\w-]*${SECRET_WORD}=)(.+)`, "gi"),
  /([?&]code=)([^\s&]+)/g,
  /(\bBearer )(\S+)/g,
  /(^|\W)((?:sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza)[\w-]{8,})/g,
];

/** Hands `replace` each part of a setting that may be a secret. */
export function maskSetting(text: string, replace: (secret: string) => string): string {
  return SECRETS_IN_TEXT.reduce(
    (masked, pattern) => masked.replace(pattern, (_, before: string, secret: string) => before + replace(secret)),
    text,
  );
}
