import type { Entry } from "../files/file-index.ts";
import type { Parallelism } from "./plan.ts";

interface Placed {
  entries: Entry[];
  /** The length of the longest chain that starts here. */
  chain: number;
}

/** Each limit alone would need some number of waves. The one that needs most holds the plan back most. */
export function measureParallelism(waves: Placed[][], agents: number, strict: boolean): Parallelism {
  const tasks = waves.flat();
  const uses = new Map<Entry, number>();
  for (const { entries } of tasks) for (const entry of entries) uses.set(entry, (uses.get(entry) ?? 0) + 1);
  // Tasks inside a folder that another declares need one more wave, however many they are.
  for (const entry of new Set([...uses.keys()].flatMap(({ broader }) => broader)))
    uses.set(entry, (uses.get(entry) ?? 0) + 1);
  const [busiest, sharers] = [...uses].reduce<[Entry | null, number]>(
    (most, use) => (use[1] > most[1] ? use : most),
    [null, 1],
  );
  const longestChain = tasks.reduce((longest, { chain }) => Math.max(longest, chain), 0);
  const needs = [
    ["order", longestChain],
    ["agents", agents > 0 ? Math.ceil(tasks.length / agents) : 0],
    ["files", busiest ? sharers : 0],
    ["undeclared", strict ? tasks.filter(({ entries }) => entries.length === 0).length : 0],
  ] as const;
  const [limit] = needs.reduce((most, need) => (Math.min(need[1], waves.length) > most[1] ? need : most));
  return {
    average: waves.length > 0 ? Math.round((10 * tasks.length) / waves.length) / 10 : 0,
    widest: waves.reduce((widest, wave) => Math.max(widest, wave.length), 0),
    longestChain,
    limit: waves.length > 1 ? limit : null,
    file: limit === "files" ? (busiest?.file ?? null) : null,
  };
}
