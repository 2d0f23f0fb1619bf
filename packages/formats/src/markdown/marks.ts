// `indexOf` with a few characters is several times quicker than letting a pattern search, above all one that ignores case.

/** The matches of a sticky pattern that begins with `mark`. */
export function matchesAtMark(text: string, mark: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let at = text.indexOf(mark); at >= 0; ) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) matches.push(match);
    at = text.indexOf(mark, match ? pattern.lastIndex : at + 1);
  }
  return matches;
}

/** Where `mark` is. With a sticky pattern, only where that matches from there. */
export function placesOfMark(text: string, mark: string, pattern?: RegExp): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
    if (pattern) pattern.lastIndex = at;
    if (pattern?.test(text) ?? true) places.push(at);
  }
  return places;
}

export function hasMatchAtMark(text: string, mark: string, pattern: RegExp): boolean {
  return placesOfMark(text, mark, pattern).length > 0;
}
