// A pause is drawn no longer than this share of all the time in which anyone worked.
const LONGEST_PAUSE = 0.04;

export interface TimeScale {
  start: number;
  end: number;
  /** Where a time lies, from 0 to 1. */
  place(time: number): number;
  /** The pauses that are drawn shorter than they were. */
  pauses: { from: number; to: number }[];
}

export function timeScale(spans: { from: number; to: number }[]): TimeScale {
  const sorted = spans.toSorted((a, b) => a.from - b.from);
  const start = sorted[0]?.from ?? 0;
  const gaps: TimeScale["pauses"] = [];
  let end = start;
  for (const { from, to } of sorted) {
    if (from > end) gaps.push({ from: end, to: from });
    end = Math.max(end, to);
  }
  const longest = LONGEST_PAUSE * gaps.reduce((busy, { from, to }) => busy - (to - from), end - start);
  const pauses = gaps.filter(({ from, to }) => to - from > 2 * longest);
  const drawnUpTo = (time: number): number =>
    pauses.reduce((length, { from, to }) => length - (time >= to ? to - from - longest : 0), time - start);
  const whole = drawnUpTo(end) || 1;
  return { start, end, pauses, place: (time) => drawnUpTo(time) / whole };
}
