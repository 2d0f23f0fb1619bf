const KEY_START = "-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----";
const KEY_END = "-----END [A-Z ]{0,45}-----";
// To its end, or as far as it looks like a key: a text that only mentions the first line keeps what follows.
const KEY_BLOCK = new RegExp(`${KEY_START}(?:(?:(?!-----)[^]){0,20000}${KEY_END}|(?:\\s+[A-Za-z0-9+/=]{20,})+)`, "g");
export const OPEN_KEY_BLOCK = new RegExp(`-----BEGIN (?![^]*${KEY_END})`);
const TOKEN = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}/,
    /sk-(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
    /(?:gsk|hf|npm|whsec)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35}|xox[abeprs]-[A-Za-z0-9-]{10,}|SG\.[\w-]{22}\.[\w-]{43}/,
    /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,}/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);
const SECRET_NAME = "(?:password|passwd|secret|token|(?:api|access|private|secret|account)[_-]?key)";
// A value that only points at the secret, or is masked already, is left for the agent to read.
const VALUE = String.raw`(?![$<{%]|\[squad-masked|\[secret\]|\*\*\*)[^\s"'\x60]`;
/** The first group is the context, which is kept. No value holds white space: a stream relies on that. */
const SECRETS_IN_CONTEXT = [
  new RegExp(String.raw`(${SECRET_NAME}["']?[ \t]{0,20}[:=][ \t]{0,20}["'])${VALUE}[^\s"']{7,}(?=["'])`, "gi"),
  new RegExp(String.raw`(${SECRET_NAME.toUpperCase()}=)${VALUE}[^\s"']{5,}`, "g"),
  // Unquoted, it must hold a digit and no call or member access, or it is taken for code.
  new RegExp(
    String.raw`(${SECRET_NAME}[ \t]{0,20}[:=][ \t]{0,20})(?=[\w+/=!@#-]{0,200}\d)[\w+/=!@#-]{8,}(?![^\s&])`,
    "gi",
  ),
  /(\b(?:Bearer|Basic) )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*/g,
  /(:\/\/[^\s:/@]{0,100}:)(?![$<{])[^\s/]{1,200}(?=@)/g,
];

/** Masks what plainly looks like a secret. Code and prose that only speak of one stay readable. */
export function maskPatterns(text: string, mark: string): string {
  const plain = text.replace(KEY_BLOCK, mark).replace(TOKEN, mark);
  return SECRETS_IN_CONTEXT.reduce(
    (rest, pattern) => rest.replace(pattern, (_, before: string) => before + mark),
    plain,
  );
}
