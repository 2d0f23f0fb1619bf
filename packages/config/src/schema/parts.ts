import * as v from "valibot";
import { findName } from "../names.ts";
import { suggest } from "./near-name.ts";

// A schema's message is either what was expected ("a list of paths"), or a `fault`.

export function fault(cause: string, fix: string): string {
  return `${cause}\n${fix}`;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Valibot's objects also take lists, RegExps and promises. */
function plain<Schema extends v.GenericSchema>(schema: Schema): v.GenericSchema<v.InferOutput<Schema>> {
  const object = v.custom(
    (input) => isPlainObject(input) && !skippedKey(input),
    ({ input }) => {
      const skipped = isPlainObject(input) && skippedKey(input);
      return skipped ? fault(`"${skipped}" cannot be a key here.`, "Remove it.") : "an object";
    },
  );
  return v.pipe(object, schema);
}

/** Valibot's objects pass over these keys without a word. */
function skippedKey(object: object): string | undefined {
  return Object.keys(object).find((name) => name in Object.prototype || name === "prototype");
}

/** An object that names every unknown key, where `strictObject` stops at the first. */
export function section<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.GenericSchema<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const keys = Object.keys(entries).filter((key) => key !== "$schema");
  const unknownKey = v.never(`${UNKNOWN_KEY}${keys.join(" ")}`);
  return plain(v.objectWithRest(entries, unknownKey, fault("It is missing.", "Add it.")));
}

/** Starts the message for an unknown key. The known ones follow. */
export const UNKNOWN_KEY = "unknown key: ";

/** Checked as a Map, since a record would drop an agent or a server that is named `constructor`. */
export function mapOf<Value>(
  value: v.GenericSchema<Value>,
  key: v.GenericSchema<string> = v.string(),
): v.GenericSchema<Record<string, Value>> {
  return v.pipe(
    v.custom<Record<string, unknown>>(isPlainObject, "an object"),
    v.transform((input) => new Map(Object.entries(input) as [string, Value][])),
    v.map(key, value),
    v.transform((map) => Object.fromEntries(map)),
  ) as v.GenericSchema<Record<string, Value>>;
}

/** An optional key, with the words that editors show for it. */
export function key<Value>(
  schema: v.GenericSchema<Value>,
  description: string,
): v.OptionalSchema<v.GenericSchema<Value>, undefined> {
  return v.optional(required(schema, description));
}

export function required<Value>(schema: v.GenericSchema<Value>, description: string): v.GenericSchema<Value> {
  return v.pipe(schema, v.description(description));
}

export function text(expected: string): v.GenericSchema<string> {
  return v.pipe(v.string(expected), v.regex(/\S/, expected));
}

export function listOf<Item>(item: v.GenericSchema<Item>, expected: string): v.GenericSchema<Item[]> {
  return v.array(item, expected);
}

export function oneOf<const Option extends string>(...options: Option[]): v.GenericSchema<Option> {
  return v.picklist(options, `one of ${options.map((option) => `"${option}"`).join(", ")}`);
}

export const flag: v.GenericSchema<boolean> = v.boolean("true or false");

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  const expected = `a whole number ${most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`}`;
  return v.pipe(v.number(expected), v.integer(expected), v.minValue(least, expected), v.maxValue(most, expected));
}

const FRACTION = "a number above 0 and at most 1, such as 0.8";
export const fraction: v.GenericSchema<number> = v.pipe(
  v.number(FRACTION),
  v.gtValue(0, FRACTION),
  v.maxValue(1, FRACTION),
);

const DURATION = 'a duration above zero, such as "90s", "10m", "1h30m" or "7d"';
export const duration: v.GenericSchema<string> = v.pipe(
  v.string(DURATION),
  v.regex(/^(?=.*[1-9])(\d{1,9}(\.\d+)?(ms|[smhdw]))+$/, DURATION),
);

/** A URL of one of these schemes. One with a `${VAR}` cannot be judged until it is used. */
export function url(...schemes: string[]): v.GenericSchema<string> {
  const expected = `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`;
  // PostgreSQL's URLs may have no host, or a list of them.
  const withOneHost = (input: string): string => input.replace(/^(postgres(?:ql)?:\/\/(?:[^/]*@)?)[^/?]*/i, "$1host");
  const fits = (input: string): boolean =>
    input.startsWith("${") ||
    (schemes.some((scheme) => input.toLowerCase().startsWith(`${scheme}://`)) &&
      (input.includes("${") || URL.canParse(withOneHost(input))));
  return v.pipe(v.string(expected), v.check(fits, expected));
}

/** The name of something that exists, in any letter case. */
export function nameAmong(
  names: readonly string[],
  explain: (name: string) => [cause: string, fix: string],
): v.GenericSchema<string> {
  return v.pipe(
    v.string("a name"),
    v.check(
      (name) => findName(name, names) !== undefined,
      ({ input }) => {
        const [cause, fix] = explain(input);
        return fault(cause, `${suggest(input, names, "")} ${fix}`.trim());
      },
    ),
  );
}
