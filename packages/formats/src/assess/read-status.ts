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
  "im",
);
// `> **Superseded** by …`, or `> ✅ Implemented in 2.1`: a banner under the title.
const BANNER =
  /^(?:> *|(?=\*\*))[^\p{L}\n]*(?:this (?:plan|spec|design|proposal) (?:is|was|has been) \W*)?((?:superseded|obsolete|cancell?ed|implemented|shipped|completed)(?=\W*$|[*_]*[.—–(]| [—–(-]|[*_]* (?:by|in|on) )[^\n]*)/imu;
// Most specs have no status, which this shows in a fifth of the time.
const POSSIBLE =
  /statu[st]|estado|状态|狀態|ステータス|상태|статус|superseded|obsolete|cancell?ed|implemented|shipped|completed/i;
const WITHIN_LINES = 40;
const WITHIN_COLUMNS = 500;
const LONGEST = 80;

/**
 * A spec's status and its line. `declared` is that of its front matter. Only the top of a spec speaks for all of it:
 * further down, a status is that of one phase or task.
 */
export function readStatus(text: string, declared: string | null): [string, number] | null {
  if (declared === null && !POSSIBLE.test(text.slice(0, endOfTop(text)))) return null;
  const lines = text
    .split(/\r\n?|\n/, WITHIN_LINES)
    .map((line) => line.slice(0, WITHIN_COLUMNS).replaceAll("\u00a0", " "));
  const sections = lines.flatMap((line, index) => (/^##+ (?!status)/i.test(line) ? index : []));
  const isStep = /^#+ \W*(phase|task|step) \w?\d/i.test(lines[sections[0] ?? -1] ?? "");
  const upTo = (end: number | undefined): string =>
    lines
      .slice(0, end)
      .join("\n")
      .split(/^ *(?:```|~~~)/m)[0] ?? "";
  const top = upTo(sections[isStep ? 0 : 1]);
  const match = (HAS_WORD.test(top) ? STATUS.exec(top) : null) ?? BANNER.exec(upTo(sections[0]));
  const status = declared ?? match?.slice(1).find(Boolean)?.replace(/[*_`]/g, "").trim();
  const at = (match?.index ?? 0) + (match?.[0].search(/[^>\s*_-]/) ?? 0);
  return status ? [status.slice(0, LONGEST), top.slice(0, at).split("\n").length] : null;
}

function endOfTop(text: string): number {
  let at = -1;
  for (let line = 0; line < WITHIN_LINES; line++) {
    at = text.indexOf("\n", at + 1);
    if (at < 0) return text.length;
  }
  return at;
}
