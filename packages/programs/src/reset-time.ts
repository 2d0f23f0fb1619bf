const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const UNITS: Record<string, number> = { d: DAY, h: 60 * MINUTE, m: MINUTE, s: 1000, ms: 1 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const LEAD = String.raw`\b(?:again|resets?|retry)`;
const PART = String.raw`(\d{1,9}(?:\.\d+)?) ?(ms|d|h|m|s)(?:ays?|ours?|in(?:ute)?s?|ec(?:ond)?s?)?(?![a-z])`;
const DELAY = new RegExp(`${LEAD} (?:in|after) ((?:${PART},? ?(?:and )?)+)`, "i");
const CLOCK = new RegExp(
  String.raw`${LEAD} (?:at|on) (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?, (\d{4}),? (?:at )?)?(\d\d?):(\d\d) ?([ap])m`,
  "i",
);

/** When a message says that a limit lifts: "reset after 1h5m0s", "try again at 8:37 PM". A time of day is local. */
export function resetTimeIn(message: string, now: number = Date.now()): string | null {
  const text = message.replace(/\s+/g, " ").replace(/(?:under|less than) a minute/i, "1 minute");
  const delay = DELAY.exec(text)?.[1];
  if (delay) {
    const parts = [...delay.toLowerCase().matchAll(new RegExp(PART, "g"))];
    return isoTime(parts.reduce((time, [, count, unit = ""]) => time + Number(count) * (UNITS[unit] ?? 0), now));
  }
  const [found, month, day, year, hour, minute, half = ""] = CLOCK.exec(text) ?? [];
  if (!found) return null;
  const time = new Date(now);
  if (month) {
    if (!MONTHS.includes(month.toLowerCase())) return null;
    time.setFullYear(Number(year), MONTHS.indexOf(month.toLowerCase()), Number(day));
  }
  // The seconds are cut off, so the limit may last until the end of that minute.
  const lifts = time.setHours((Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0), Number(minute) + 1, 0, 0);
  return lifts > now ? isoTime(lifts) : null;
}

export function isoTime(milliseconds: number): string | null {
  return new Date(milliseconds).toJSON();
}
