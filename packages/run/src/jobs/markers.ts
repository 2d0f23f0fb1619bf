const LINES_READ = 50;
const LONGEST_TEXT = 4000;
// A model may set the marker in bold or as code.
const MARKER =
  /^(?:\*\*|`)?SQUAD-(QUESTION|NO-CHANGE|FOLLOW-UP|APPROVE|CHANGES)(?![\w-])(?:\*\*|`)?:?(?:\*\*|`(?=\s))?(.*)$/s;
// A model may fill in every marker as if it were a form.
const SAYS_NONE = /^\W*(none|n\/a|false|<[\w ]+>)\W*$/i;
// Or only speak of the approval that it does not give.
const WITHHOLDS = /^\?|^\W*no\W*$|^(is|was|would|will|cannot|can't|not|or|if|only|once|after)\b/i;

/** What a worker or a reviewer reported. */
export interface Markers {
  question: string | null;
  noChange: string | null;
  followUps: string[];
  approves: boolean;
  changes: string | null;
  /** The answer without its markers. */
  rest: string;
}

export function readMarkers(answer: string): Markers {
  const lines = answer.trimEnd().split(/\r\n|[\r\n]/);
  const start = Math.max(0, lines.length - LINES_READ);
  const matches = lines.map((line, index) => (index < start ? null : MARKER.exec(line)));
  const found = matches.flatMap((match, index) => {
    if (!match) return [];
    const end = matches.findIndex((next, place) => place > index && next !== null);
    const own = (match[2] ?? "").trim();
    if (SAYS_NONE.test(own) || (match[1] === "APPROVE" && WITHHOLDS.test(own))) return [];
    const whole = [own, ...lines.slice(index + 1, end < 0 ? undefined : end)].join("\n").trim();
    return { name: match[1], line: own.slice(0, LONGEST_TEXT), whole: whole.slice(0, LONGEST_TEXT) };
  });
  const named = (name: string): typeof found => found.filter((marker) => marker.name === name);
  const joined = (name: string, textOf: (marker: (typeof found)[number]) => string): string | null =>
    named(name).length === 0 ? null : [...new Set(named(name).map(textOf))].join("\n");
  return {
    question: joined("QUESTION", ({ line, whole }) => line || whole),
    noChange: joined("NO-CHANGE", ({ line, whole }) => line || whole),
    followUps: named("FOLLOW-UP").flatMap(({ line }) => line || []),
    approves: named("APPROVE").length > 0,
    changes: joined("CHANGES", ({ whole }) => whole),
    rest: lines
      .filter((_, index) => !matches[index])
      .join("\n")
      .trim(),
  };
}

/** Indents what would be read as a marker, so that a worker that echoes its prompt reports nothing. */
export function disarmMarkers(text: string): string {
  return text.replace(/^(?=(?:\*\*|`)?SQUAD-)/gm, " ");
}
