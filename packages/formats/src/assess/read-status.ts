const WORD = "status|estado|statut|状态|狀態|ステータス|상태|статус";
const AS_LABEL = String.raw`(?:[*_ \u00a0]*[:：|]|(?<=#[ \u00a0]+(?:[a-z]+[ \u00a0])?.{2,6}))`;
// Two patterns, since one for both scripts would take twice as long.
const POSSIBLE_LABELS = ["sta(?:tu[st]|do)", "(?:状态|狀態|ステータス|상태|статус)"].map(
  (word) => new RegExp(word + AS_LABEL, "i"),
);
const LABEL = `(?:(?:current|overall|implementation|plan|spec|project|feature) )?(?:${WORD})`;
// `**Status:** Draft`, `> Status: Done | Owner: …`, `| Status | Done |`, or a Status heading and the line below it.
const STATUS = new RegExp(
  [
    String.raw`(?:^[>\s*_-]*|[|·] *[*_]*)(?:${LABEL})[*_ ]*[:：][*_ ]*([^|\n]+)`,
    String.raw`^[> ]*\| *[*_]*(?:${LABEL})[*_ ]*\|[*_ ]*([^|\n]+)(?:\|? *$)`,
    String.raw`^#+ +(?:${LABEL})[:： ]\s*([^\n#][^\n]*)`,
    String.raw`^#+ +(?:${LABEL})\s+([^\s#][^\n]*)`,
  ].join("|"),
  "im",
);
// `> **Superseded** by …`, or `> ✅ Implemented in 2.1`: a banner under the title.
const BANNER =
  /^(?:> *|(?=\*\*))[^\p{L}\n]*(?:this (?:plan|spec|design|proposal) (?:is|was|has been) \W*)?((?:superseded|obsolete|cancell?ed|implemented|shipped|completed)(?=\W*$|[*_]*[.—–(]| [—–(-]|[*_]* (?:by|in|on) )[^\n]*)/iu;
const SECTION = /^##+ (?!status)/i;
const STEP = /^#+ \W*(phase|task|step) \w?\d/i;
const FENCE = /^ *(?:```|~~~)/;
const WITHIN_LINES = 40;
const WITHIN_COLUMNS = 500;
const LONGEST = 80;

/**
 * A spec's status and its line. `declared` is that of its front matter. Only the top of a spec speaks for all of it:
 * further down, a status is that of one phase or task.
 */
export function readStatus(written: string, declared: string | null): [string, number] | null {
  const text = written.includes("\r") ? written.replace(/\r\n?/g, "\n") : written;
  const { end, banner } = topOf(text);
  const [found, line] = labelledStatus(text.slice(0, end)) ?? banner ?? [undefined, 1];
  const status = declared ?? found?.replace(/[*_`]/g, "").trim();
  return status ? [status.slice(0, LONGEST), line] : null;
}

/** The pattern is slow, so it starts at the first line that may have a label. */
function labelledStatus(written: string): [string, number] | null {
  const first = Math.min(...POSSIBLE_LABELS.map((pattern) => pattern.exec(written)?.index ?? written.length));
  if (first === written.length) return null;
  const start = written.lastIndexOf("\n", first) + 1;
  const rest = written.slice(start).split("\n").map(plainLine).join("\n");
  const match = STATUS.exec(rest);
  if (!match) return null;
  const before = written.slice(0, start) + rest.slice(0, match.index + match[0].search(/[^>\s*_-]/));
  return [match.slice(1).find(Boolean) ?? "", before.split("\n").length];
}

/** The top ends at a fence, a step or the second section. A banner comes before the first section. */
function topOf(text: string): { end: number; banner: [string, number] | null } {
  let banner: [string, number] | null = null;
  let inSection = false;
  let start = 0;
  for (let number = 1; number <= WITHIN_LINES && start < text.length; number++) {
    const end = text.indexOf("\n", start) + 1 || text.length + 1;
    const first = text[start];
    if (first === ">" || first === "*") {
      const found: string | undefined =
        inSection || banner ? undefined : BANNER.exec(plainLine(text.slice(start, end - 1)))?.[1];
      if (found) banner = [found, number];
    } else if (first === "#" || first === "`" || first === "~" || first === " " || first === "\u00a0") {
      const line = plainLine(text.slice(start, end - 1));
      if (FENCE.test(line)) break;
      if (SECTION.test(line)) {
        if (inSection || STEP.test(line)) break;
        inSection = true;
      }
    }
    start = end;
  }
  return { end: Math.max(0, start - 1), banner };
}

function plainLine(line: string): string {
  const start = line.slice(0, WITHIN_COLUMNS);
  return start.includes("\u00a0") ? start.replaceAll("\u00a0", " ") : start;
}
