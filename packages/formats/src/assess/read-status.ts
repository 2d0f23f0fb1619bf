const WORD = "status|estado|statut|状态|狀態|ステータス|상태|статус";
const HAS_WORD = new RegExp(WORD, "i");
const LABEL = `(?:(?:current|overall|implementation|plan|spec|project|feature) )?(?:${WORD})`;
// `**Status:** Draft`, `> Status: Done | Owner: …`, `| Status | Done |`, or a Status heading and the line below it.
const STATUS = new RegExp(
  [
    String.raw`(?:^[>\s*_-]*|[|·] *[*_]*)(?:${LABEL})[*_ ]*[:：][*_ ]*([^|\n]+)`,
    String.raw`^[> ]*\| *[*_]*(?:${LABEL})[*_ ]*\|[*_ ]*([^|\n]+)(?:\|? *$)`,
    String.raw`^#+ +(?:${LABEL})[:： ]\s*([^\n#][^\n]*)`,
    String.raw`^#+ +(?:${LABEL})\s+([^\s#][^\n]*)`,
  ].join("|"),
  "gim",
);
// `> **Superseded** by …`, or `> ✅ Implemented in 2.1`: a banner under the title.
const BANNER =
  /^(?:> *|(?=\*\*))[^\p{L}\n]*(?:this (?:plan|spec|design|proposal) (?:is|was|has been) \W*)?((?:superseded|obsolete|cancell?ed|implemented|shipped|completed)(?=\W*$|[*_]*[.—–(]| [—–(-]|[*_]* (?:by|in|on) )[^\n]*)/imu;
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
export function readStatus(text: string, declared: string | null): [string, number] | null {
  const { top, opening } = topOf(text);
  const match = labelledStatus(top) ?? BANNER.exec(opening);
  const status = declared ?? match?.slice(1).find(Boolean)?.replace(/[*_`]/g, "").trim();
  const at = (match?.index ?? 0) + (match?.[0].search(/[^>\s*_-]/) ?? 0);
  return status ? [status.slice(0, LONGEST), top.slice(0, at).split("\n").length] : null;
}

/** The pattern is slow, so it starts at the first line that has the word. */
function labelledStatus(top: string): RegExpExecArray | null {
  const word = top.search(HAS_WORD);
  if (word < 0) return null;
  STATUS.lastIndex = top.lastIndexOf("\n", word) + 1;
  return STATUS.exec(top);
}

/** The top ends at a fence, a step or the second section. Its opening is what comes before the first section. */
function topOf(text: string): { top: string; opening: string } {
  const lines: string[] = [];
  let firstSection: number | undefined;
  for (const written of text.split(text.includes("\r") ? /\r\n?|\n/ : "\n", WITHIN_LINES)) {
    const line = written.slice(0, WITHIN_COLUMNS).replaceAll("\u00a0", " ");
    if (FENCE.test(line)) break;
    if (SECTION.test(line)) {
      if (firstSection !== undefined || STEP.test(line)) break;
      firstSection = lines.length;
    }
    lines.push(line);
  }
  return { top: lines.join("\n"), opening: lines.slice(0, firstSection).join("\n") };
}
