import { createMasker, type Masker, maskSetting, SECRET_FLAG, SECRET_KEY } from "@squad/mask";
import { mapStrings, VARIABLE } from "./variables.ts";

const MASK = "***";

/** A copy of settings in which all that may be a secret is masked. A `${VAR}` is no secret, and stays. */
export function maskSecrets<T>(value: T): T {
  const known = environmentMasker();
  return mapStrings(value, (text, path) =>
    isSecretPlace(path) || SECRET_FLAG.test(itemBefore(value, path)) ? mask(text) : maskWithin(text, known),
  );
}

export function holdsSecret(value: unknown): boolean {
  return JSON.stringify(maskSecrets(value)) !== JSON.stringify(value);
}

export function maskWithin(text: string, known = environmentMasker()): string {
  return maskSetting(known.mask(text), mask);
}

/** A config can put a variable's value anywhere, through process.env. */
function environmentMasker(): Masker {
  return createMasker({ environment: process.env, mark: MASK, patterns: false });
}

function isSecretPlace(path: string[]): boolean {
  const [parent, key = ""] = ["", ...path].slice(-2);
  const isItem = /^\d+$/.test(key);
  return SECRET_KEY.test(isItem ? (parent ?? "") : key) || (!isItem && (parent === "env" || parent === "headers"));
}

function itemBefore(root: unknown, path: string[]): string {
  const list = path.slice(0, -1).reduce((value, key) => (value as Record<string, unknown>)[key], root);
  const item: unknown = Array.isArray(list) ? list[Number(path.at(-1)) - 1] : "";
  return typeof item === "string" ? item : "";
}

function mask(text: string): string {
  const literal = text.replace(VARIABLE, "");
  return text === "" || (literal !== text && /^(Bearer|Basic|token)?\W*$/i.test(literal)) ? text : MASK;
}
