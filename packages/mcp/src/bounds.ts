// Sizes are bytes of JSON. A page and two asides always fit in a result, so a page is never cut after it is counted.
const RESULT = 16_000;
const PAGE = 12_000;
const ROW = 3_000;
const ASIDE = 1_500;

/** The most items of a list and characters of a text to keep, from the mildest cut to the hardest. */
const CUTS = [
  [100, 14_000],
  [50, 12_000],
  [20, 8_000],
  [20, 4_000],
  [10, 2_000],
  [10, 1_000],
  [5, 500],
  [2, 200],
  [1, 30],
] as const;

type Fields = Record<string, unknown>;

interface Paging {
  offset: number;
  limit: number;
}

/** Cuts long lists and texts until `data` fits. A cut list `x` gains `xLeftOut`, and a cut text says so at its end. */
export function fit(data: object, bytes = RESULT): Fields {
  let fitted = data;
  for (const [items, characters] of CUTS) {
    if (sizeOf(fitted) <= bytes) break;
    fitted = cut(data, items, characters) as object;
  }
  return fitted as Fields;
}

/** For what goes beside a page. */
export function fitAside(data: object): Fields {
  return fit(data, ASIDE);
}

/** As many rows as fit, under `name`, with how many follow and where they start. */
export function page(name: string, rows: object[], { offset, limit }: Paging): Fields {
  const shown: Fields[] = [];
  let room = PAGE;
  for (const row of rows.slice(offset, offset + limit)) {
    const fitted = fit(row, ROW);
    room -= sizeOf(fitted) + 1;
    if (room < 0) break;
    shown.push(fitted);
  }
  const nextOffset = offset + shown.length;
  const leftOut = rows.length - nextOffset;
  return { total: rows.length, [name]: shown, ...(leftOut > 0 && { [`${name}LeftOut`]: leftOut, nextOffset }) };
}

function cut(value: unknown, items: number, characters: number): unknown {
  if (typeof value === "string") return cutText(value, characters);
  if (Array.isArray(value)) return value.slice(0, items).map((item) => cut(item, items, characters));
  if (typeof value !== "object" || value === null) return value;
  const fields: Fields = {};
  for (const [name, field] of Object.entries(value)) {
    fields[name] = cut(field, items, characters);
    if (Array.isArray(field) && field.length > items) fields[`${name}LeftOut`] = field.length - items;
  }
  return fields;
}

export function cutText(text: string, characters: number): string {
  if (text.length <= characters) return text;
  // Half of a surrogate pair is not valid text, and some hosts reject the whole message for it.
  const kept = text.slice(0, characters).replace(/[\ud800-\udbff]$/, "");
  return `${kept}… [${text.length - kept.length} characters left out]`;
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
