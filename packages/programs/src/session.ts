import type { WorkUsage } from "@squad/run";

/**
 * A session as a run stores it: `<program>:<id>:<tokens in>:<tokens out>[:<dollars>]`. The amounts are those already
 * reported, so that a later process does not count them again.
 */
export interface Session {
  id: string;
  counted: WorkUsage;
}

const STORED = /^([a-z]+):(\w[\w-]*):(\d+):(\d+)(?::(\d+\.\d+))?$/;

export function writeSession(
  program: string,
  { id, counted: { inputTokens, outputTokens, costUsd } }: Session,
): string {
  const cost = costUsd === null ? [] : [costUsd.toFixed(9)];
  return [program, id, Math.round(inputTokens), Math.round(outputTokens), ...cost].join(":");
}

/** Undefined for another program's session, which this one cannot go on in. */
export function readSession(program: string, stored: string | undefined): Session | undefined {
  const [, owner, id = "", input, output, cost] = STORED.exec(stored ?? "") ?? [];
  if (owner !== program) return undefined;
  return {
    id,
    counted: { inputTokens: Number(input), outputTokens: Number(output), costUsd: cost ? Number(cost) : null },
  };
}
