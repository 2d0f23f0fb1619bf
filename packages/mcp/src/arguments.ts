import { SquadError } from "@squad/errors";
import * as v from "valibot";
import { cutText } from "./bounds.ts";

/** Gemini CLI adds this to every tool to order its own calls, and passes it on. */
const HOST_ARGUMENT = "wait_for_previous";

/** Checks a tool's arguments, in any of the forms in which hosts and models send them. */
export function readArguments<Input extends v.StrictObjectSchema<v.ObjectEntries, undefined>>(
  tool: string,
  input: Input,
  args: unknown,
): v.InferOutput<Input> {
  const given = Object.entries(args ?? {}).flatMap(([name, value]): [string, unknown][] => {
    if (name === HOST_ARGUMENT || value === null) return [];
    const schema = Object.hasOwn(input.entries, name) ? input.entries[name] : undefined;
    if (!schema) return [[name, value]];
    if (!("wrapped" in schema)) return [[name, asType(schema.type, value)]];
    // Some models fill in every argument, with null or "" for those that they mean to leave out.
    if (typeof value === "string" && value.trim() === "") return [];
    return [[name, asType((schema.wrapped as v.GenericSchema).type, value)]];
  });
  const parsed = v.safeParse(input, Object.fromEntries(given), { abortPipeEarly: true });
  if (!parsed.success) {
    const known = Object.keys(input.entries).join(", ");
    throw new SquadError("usage", `${parsed.issues.map(describeIssue).join(" ")} ${tool} takes: ${known}.`);
  }
  // No path, git ref or database key can hold one.
  const withNul = given.find(([, value]) => String(value).includes("\0"));
  if (withNul) throw new SquadError("usage", `${withNul[0]} has a NUL character. Remove it.`);
  return parsed.output;
}

/** Converts only what has one reading. The rest is left for the schema to refuse. */
function asType(type: string, value: unknown): unknown {
  // A fraction stays a number, as the id "1.10" would come back as "1.1".
  if (type === "string" && Number.isSafeInteger(value)) return String(value);
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (type === "number" && /^-?(\d{1,15}(\.\d*)?|\.\d+)$/.test(word)) return Number(word);
  if (type === "boolean" && (word === "true" || word === "false")) return word === "true";
  return value;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const name = cutText(v.getDotPath(issue) ?? "", 100);
  if (issue.type !== "strict_object") return `${name}: ${cutText(issue.message, 200)}.`;
  return issue.expected === "never" ? `There is no argument ${name}.` : `${name} is required.`;
}
