import * as v from "valibot";
import { TeamError } from "./team-error.ts";

/** Text on one line, short enough to be a key in any database. */
export function word(what: string, maxBytes: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(`${what} must be text.`),
    v.check((text) => text.trim() !== "", `${what} is empty. Give one.`),
    v.check((text) => text === text.trim(), `${what} starts or ends with a space. Remove it.`),
    v.check((text) => !/\p{Cc}/u.test(text), `${what} has a line break or control character. Remove it.`),
    v.maxBytes(maxBytes, `${what} is over the limit of ${maxBytes} bytes. Shorten it.`),
  );
}

export const AgentName = word("The agent's name", 128);

export function validate<Output>(schema: v.GenericSchema<unknown, Output>, input: unknown): Output {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  throw new TeamError("bad-input", result.issues[0].message);
}

export function checkAgentName(name: string): void {
  validate(AgentName, name);
}
