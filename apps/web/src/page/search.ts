/** Letter case and accents make no difference to a search. */
export function searchable(text: string): string {
  const lower = text.toLowerCase();
  return /\P{ASCII}/u.test(lower) ? lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "") : lower;
}

/** Tells whether a `searchable` text has every word of the query. */
export function matcher(query: string): (text: string) => boolean {
  const words = searchable(query).split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}
