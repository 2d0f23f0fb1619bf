/**
 * What a status says of the work. `dropped` is superseded or cancelled, `waiting` is in a backlog, and `standing` is a
 * document that is kept up. "Draft", "Approved" and the like speak of the writing, and give `draft` or null.
 */
export type StatusKind = "done" | "dropped" | "active" | "waiting" | "standing" | "draft";

// "Complete (March)" is done. "Complete for phase 1" says less, and "Complete, ready for planning" speaks of the document.
const DONE =
  /^(?:100 ?% |all |fully |implementation |feature )?(done|completed?|implemented|finished|shipped|released|merged|landed|delivered|deployed|resolved|fixed|closed)(?![\p{L}-])/u;
const DONE_ELSEWHERE =
  /^(已完成|完成|已实现|已實現|已实施|已實作|実装済み?|実装完了|完了|완료|completado|concluído|terminé|erledigt|abgeschlossen|готово|завершено)(?!\p{L})/u;
const BUT_NOT_ALL =
  /^\S+ (for|except|but|through|up to)\b|\b(phase|partial(ly)?|in part|pending|remaining|remains?|awaiting|needs|not|todo|in progress|blocked|ready for (implementation|planning|review|dev\w*))\b|\b\d?\d ?%|\?/;
const DROPPED =
  /^(superseded|superceded|replaced|cancell?ed|obsolete|abandoned|withdrawn|rejected|dropped|descoped|won'?t ?(do|fix))\b(?! in part| partially)|^(已被取代|已取代|已废弃|已取消)/;
const ACTIVE =
  /^(active|wip|doing|started|ongoing|implementing|executing|investigating|testing|blocked|reopened|review|incomplete|unfinished|maintenance|进行中|進行中|実装中)(?!\p{L})|\b(in[ -](progress|review|development|flight)|under ?(way|review|development)|partial(ly)?|mostly|nearly|almost|(ready for|needs|awaiting) review)\b|(?<!\d)\d?\d ?%/u;
const WAITING =
  /^(to[ -]?do|open|new|backlog|planned|pending|queued|next|deferred|postponed|parked|paused|on[ -]hold|gated|future|not[ -](yet )?(started|implemented|done|completed?)|ready([ -]for[ -]dev\w*)?$)\b|^draft\W+not (yet )?started\b/;
const STANDING = /^(living|evergreen|current|canonical|normative|stable|reference|maintained|authoritative)\b/;

export function classifyStatus(written: string): StatusKind | null {
  const status = written
    .toLowerCase()
    .replaceAll("_", " ")
    .replace(/^\[x\]|^:\w+:/, "")
    .replace(/^[^\p{L}\p{N}]+/u, "");
  // A template's list of choices says nothing.
  if (/^[a-z -]+([|/] *[a-z -]+){2,}\W*$/.test(status)) return null;
  if (DROPPED.test(status)) return "dropped";
  if (DONE.test(status) || DONE_ELSEWHERE.test(status)) {
    const [, part, whole] = /(?<![\d/])(\d{1,3}) ?(?:\/|of) ?(\d{1,3})(?![\d/])/.exec(status) ?? [];
    if (Number(part) < Number(whole)) return "active";
    if (!BUT_NOT_ALL.test(status)) return "done";
  }
  if (ACTIVE.test(status)) return "active";
  if (WAITING.test(status)) return "waiting";
  if (STANDING.test(status)) return "standing";
  return /^draft\b/.test(status) ? "draft" : null;
}
