import { matchesAtMark } from "../markdown/marks.ts";

/** Turns of phrase that belong to an account of one job, each under the name that the evidence gives it. */
const IN_HEADINGS: [string, RegExp][] = [
  [
    "what was changed",
    /\b(changes (made|applied|implemented)|what (was|we|i|['’]s been) (\w+ )?(done|\w+ed|built|did)|what changed|work (completed|done)|summary of changes|code changes|accomplish\w+|(improvements|enhancements|updates) (made|applied|implemented))\b|(修复|修改|完成|実装|変更)内容|(cambios|altera[cç][oõ]es) realizad/i,
  ],
  [
    "which files changed",
    /\bfiles? (\w+[ /])?(modified|changed|created|updated|added|deleted|removed)|\b(modified|changed|created) files\b|(archivos|arquivos) (creados|criados|modificados|actualizados|alterados)/i,
  ],
  [
    "what was fixed",
    /\b((issues?|problems?|bugs?) (\w+ )?(fixed|resolved|solved|identified|found|addressed)|(fix(es)?|solutions?|features) (applied|implemented|deployed)|the fix)\b/i,
  ],
  ["a root cause", /\broot cause|根本原因|问题原因|causa ra[ií]z/i],
  ["a problem and its solution", /^#+ \W*(the )?(problem|issue)( \w+)?\W*$[\s\S]*?^#+ \W*(the )?(solution|fix)\b/im],
  ["test results", /\b(test(ing)?|verification|validation|build) (results?|status|performed|summary)\b|\btested\b/i],
  ["findings", /\b(findings|executive summary|resumen ejecutivo|resumo executivo|what went well)\b/i],
  ["before and after", /\bbefore\W+(vs\.?|and|&)?\W*after\b|\bantes (y|e|vs\.?) (despu|depois)/i],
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
// "✅ All issues fixed", "Status: ✅ Deployed", "Dark mode - complete!", "I've added…"
const OVER = "(?:completed?|implemented|fixed|resolved|solved|deployed|done|delivered|applied|success(?:ful)?)";
const ANNOUNCES = new RegExp(
  [
    String.raw`^(?:#+ |\W*status\W{1,8})[^\n]{0,8}(?:✅|🎉)(?! *(?:what|completed \w|completed\W*$|done\W*$))[^\n]{0,60}\b${OVER}\b[^\n]{0,20}`,
    String.raw`^#+ [^\n]{0,80}\b${OVER} ?(?:!|✅|🎉)`,
    String.raw`^# 🎉[^\n]{1,80}!`,
    String.raw`^I(?:['’]ve| have) (?:\w+ly )?(?:\w+ed|built|made)\b[^\n]{0,40}`,
    "^(?:Successfully|We(?:['’]ve| have) successfully) \\w+ed\\b[^\\n]{0,40}",
  ].join("|"),
  "im",
);
const FOR_USERS =
  /(?<=^#+ [^\w\n]{0,8})(troubleshooting|api reference|usage|configuration|best practices|faq|parameters|getting started)\b/gim;
const FEWEST_FOR_USERS = 3;
const FIRST_LINES = 300;
const CHECKED_AGAIN = /^\W*last[ _-](verified|reviewed)\W*20\d\d/im;
const HEADINGS = /^#{1,4} .{1,120}/my;
const OPENING = 1500;
const LONGEST_READ = 100_000;

/** What is asked of every text. */
export interface Wording {
  /** The line near its top that says that the job is over. */
  announces?: string;
  /** It has the headings of a plan. */
  steps?: true;
  /** It says when it was last checked, as only a document that is kept true does. */
  maintained?: true;
}

/** What is asked only of a text that may be a write-up, as it takes many patterns. */
export interface Account {
  /** The marks of a write-up that it bears. */
  recounts: string[];
  /** The sections of a manual that it has, although it bears a mark of a write-up. */
  instructs: string[];
}

export function readWording(text: string): Wording {
  const opening = text.slice(0, OPENING);
  const announces = ANNOUNCES.exec(opening.slice(0, FIRST_LINES))?.[0]
    .replace(/[#*_`]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  const wording: Wording = {};
  if (announces) wording.announces = announces;
  if (STEP_HEADING.test(headingsOf(text))) wording.steps = true;
  if (opening.includes("20") && CHECKED_AGAIN.test(opening)) wording.maintained = true;
  return wording;
}

export function readAccount(text: string, { announces }: Wording): Account {
  const [headings, opening] = [headingsOf(text), text.slice(0, OPENING)];
  const recounts = [
    ...IN_HEADINGS.filter(([, pattern]) => pattern.test(headings)),
    ...IN_OPENING.filter(([, pattern]) => pattern.test(opening)),
  ].map(([name]) => name);
  const instructs = announces || recounts.length > 0 ? [...new Set(headings.toLowerCase().match(FOR_USERS))] : [];
  return { recounts, instructs: instructs.length >= FEWEST_FOR_USERS ? instructs : [] };
}

function headingsOf(text: string): string {
  return matchesAtMark(text.slice(0, LONGEST_READ), "#", HEADINGS)
    .map(([heading]) => heading)
    .join("\n");
}
