/** Turns of phrase that belong to an account of one job, each under the name that the evidence gives it. */
const IN_HEADINGS: [string, RegExp][] = [
  [
    "what was changed",
    /\b(changes (made|applied|implemented)|what (was|we|i|['’]s been) (\w+ )?(done|\w+ed|built|did)|what changed|work (completed|done)|summary of changes|code changes|accomplish\w+)\b/i,
  ],
  [
    "which files changed",
    /\bfiles? (\w+[ /])?(modified|changed|created|updated|added|deleted|removed)|\b(modified|changed|created) files\b/i,
  ],
  [
    "what was fixed",
    /\b((issues?|problems?|bugs?) (\w+ )?(fixed|resolved|solved|identified|found|addressed)|(fix(es)?|solutions?|features) (applied|implemented|deployed)|the fix)\b/i,
  ],
  ["a root cause", /\broot cause/i],
  ["test results", /\b(test(ing)?|verification|validation|build) (results?|status|performed|summary)\b|\btested\b/i],
  ["findings", /\b(findings|executive summary|what went well)\b/i],
  ["before and after", /\bbefore\W+(vs\.?|and|&)?\W*after\b/i],
  ["ticked headings", /✅|🎉/u],
];
const IN_OPENING: [string, RegExp][] = [
  [
    "work that is over",
    /\b(ha(s|ve) been \W*(successfully|fully|fixed|resolved|completed|implemented)|successfully (implement|complet|fix|migrat|resolv|creat|add|refactor)\w*|is now (complete|fully|working|fixed)|all (\d+ )?(unit )?tests (are )?(now )?pass)/i,
  ],
  ["a date", /^\W*(date|completed|generated|(audit|review|completion|report) date)\b[^\n]{0,25}\b20\d\d/im],
  [
    "itself as a report",
    /\bthis (report|audit) (documents|details|summari[sz]es|covers|presents)|\bthis document summari[sz]es the|\boverall (score|grade)\b/i,
  ],
];
const STEP_HEADING =
  /^#+ \W*(task|phase|step|unit|chunk|milestone) \w?\d|\b(implementation (plan|steps|units|order|phases)|acceptance criteria|success criteria|non-goals|out of scope|scope boundaries|proposed (solution|changes|design))\b/im;
const CHECKED_AGAIN = /^\W*last[ _-](verified|reviewed)\W*20\d\d/im;
const HEADINGS = /^#{1,4} .{1,120}/gm;
const OPENING = 1500;
const LONGEST_READ = 100_000;

export interface Wording {
  /** The marks of a write-up that it bears. */
  recounts?: string[];
  /** It has the headings of a plan. */
  steps?: true;
  /** It says when it was last checked, as only a document that is kept true does. */
  maintained?: true;
}

export function readWording(text: string): Wording {
  const headings = text.slice(0, LONGEST_READ).match(HEADINGS)?.join("\n") ?? "";
  const opening = text.slice(0, OPENING);
  const recounts = [
    ...IN_HEADINGS.filter(([, pattern]) => pattern.test(headings)),
    ...IN_OPENING.filter(([, pattern]) => pattern.test(opening)),
  ].map(([name]) => name);
  return {
    ...(recounts.length > 0 && { recounts }),
    ...(STEP_HEADING.test(headings) && { steps: true }),
    ...(CHECKED_AGAIN.test(opening) && { maintained: true }),
  };
}
