/**
 * The matches of a sticky pattern that begins with `mark`. Going from mark to mark is several times quicker than
 * letting the pattern search.
 */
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

export function hasMatchAtMark(text: string, mark: string, pattern: RegExp): boolean {
  return matchesAtMark(text, mark, pattern).length > 0;
}
