import type { Usage } from "@squad/run";
import { tokens } from "./usage.ts";

/**
 * A session as a run stores it: `<program>:<id>:<tokens in>:<tokens out>`. The tokens are those already reported, so
 * that a later process does not count them again.
 */
export interface Session {
  id: string;
  counted: Usage;
}

const STORED = /^([a-z]+):(\w[\w-]*):(\d+):(\d+)$/;

export function writeSession(program: string, { id, counted }: Session): string {
  return [program, id, Math.round(counted.inputTokens), Math.round(counted.outputTokens)].join(":");
}

/** Undefined for another program's session, which this one cannot go on in. */
export function readSession(program: string, stored: string | undefined): Session | undefined {
  const [, owner, id = "", input, output] = STORED.exec(stored ?? "") ?? [];
  return owner === program ? { id, counted: tokens(Number(input), Number(output)) } : undefined;
}
