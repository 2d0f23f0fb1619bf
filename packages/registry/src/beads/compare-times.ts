export type Time = string | null | undefined;

/** Orders beads' times, which have any UTC offset and up to nine decimals. A missing time is the earliest. */
export function compareTimes(a: Time, b: Time): number {
  return milliseconds(a) - milliseconds(b) || beyondMilliseconds(a) - beyondMilliseconds(b);
}

function milliseconds(time: Time): number {
  return time ? Date.parse(time) : Number.MIN_SAFE_INTEGER;
}

function beyondMilliseconds(time: Time): number {
  return Number(`0.${/\.\d{3}(\d+)/.exec(time ?? "")?.[1] ?? 0}`);
}
