import { availableParallelism, cpus } from "node:os";

// The system counts time in ticks, so a core that seems this busy may be idle.
const STILL_FREE = 0.7;

/** Makes a count of the cores that other programs have left alone from now on, besides the one that this thread needs. */
export function watchFreeCores(): () => number {
  const began = { time: performance.now(), others: usedByOthers() };
  return (): number => {
    const taken = (usedByOthers() - began.others) / (performance.now() - began.time);
    // The system may list more cores than this program is given, or none.
    const free = cpus().length > 0 ? Math.floor(cpus().length - taken + STILL_FREE) : Number.POSITIVE_INFINITY;
    return Math.max(0, Math.min(availableParallelism(), free) - 1);
  };
}

/** In milliseconds. */
function usedByOthers(): number {
  const { user, system } = process.cpuUsage();
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) - (user + system) / 1000;
}
