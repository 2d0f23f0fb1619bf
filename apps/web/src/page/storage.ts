// A browser may refuse storage, as in a mail's preview. The page then works without a memory.

type Place = "localStorage" | "sessionStorage";

export function recall(place: Place, key: string): string | null {
  try {
    return window[place].getItem(`squad:${key}`);
  } catch {
    return null;
  }
}

export function remember(place: Place, key: string, value: string): void {
  try {
    window[place].setItem(`squad:${key}`, value);
  } catch {}
}
