import { folderOf, nameOf } from "@squad/paths";
import { conventionOfReport } from "../../conventions/known.ts";
import { isDated, plainWords, wordsOf } from "../kind.ts";
import { type Clue, FAIR, STRONG, type Subject, WEAK } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

const JOB =
  "(implementation|completion|fix(es)?|bug ?fix(es)?|session|tests?|testing|phase ?\\d*|task ?\\d*|sprint ?\\d*|day ?\\d*|final|work|changes?|refactor(ing)?|migration|cleanup|verification|validation|audit|review|progress|status|delivery|integration|update|upgrade|optimi[sz]ation|improvements?|investigation|pr|readiness|scorecard|analysis|debug(ging)?|enhancements?|redesign|consolidation|reorgani[sz]ation|resolution|solution|execution|week ?\\d*|milestone ?\\d*)";
const TAIL = "( (v?\\d+\\w*|final|detailed|readme|notes))*$";
const IN_OTHER_LANGUAGES =
  "(修复|修正|完成|实现|实施|实装|実装|完了|测试|优化|重构|修改|验证|工作)(总结|报告|報告|レポート|まとめ)|修复(完成|说明|记录)|(완료|수정|구현) (보고서|요약)|\\b(resumen|resumo|reporte|informe|relat[oó]rio) (de |da |das |do )?(cambios|correc|corre[cç]|implementa)|\\b(correcciones|corre[cç][oõ]es|cambios) (aplicad|realizad)|\\b(implementaci[oó]n|implementa[cç][aã]o|migraci[oó]n|migra[cç][aã]o|refactorizaci[oó]n|correcci[oó]n|fase \\d+) (completad|finalizad|conclu[ií]d)a\\b|\\b(resumen|resumo) (de |das )?(mejoras|melhorias)";
/** Nothing but an account of one job is called so. */
const SURE = new RegExp(
  `\\b${JOB} (\\d+ )*(summary|report|results|recap)\\b|\\S (?<!(auto|tab|code|of|to|mark) )(completed?|done|fixed|resolved|verified|applied|implemented|fix(es)?|success(ful)?)${TAIL}|^(fixed|bug ?fixes|fixes)${TAIL}|\\S findings${TAIL}|\\b(fix(es)?|bug ?fix) (explanation|explained|details)\\b|^final (status|verification|implementation|solution|update|check)\\b|\\bready (to|for) (test(ing)?|run|use)$|\\bfully (working|functional)$|\\b(refactor(ing)?|cleanup|code ?base|bug|gap|root cause) analysis${TAIL}|^session 20\\d\\d|^hand ?(off|over) \\w|\\bsession hand ?(off|over)\\b|\\b(code ?base|code|milestone) (audit|review findings)${TAIL}|${IN_OTHER_LANGUAGES}`,
);
/** With a date beside it, such a word is as sure. */
const LOOKS_BACK =
  /\b(summary|report|results|audit|review|investigation|findings|retro(spective)?|hand ?(off|over))( \d+)*$/;
/** A feature's page may be called so too: "Email verification", "Sales report". */
const POSSIBLE =
  /\b(summary|report|results|audit|verification|review|analysis|assessment|investigation|findings|retro(spective)?|hand ?(off|over)|fix(es)?|improvements|enhancements|implementation|optimi[sz]ations?|refactor(ing)?|cleanup|overhaul|redesign|diagnosis|resolution|comparison|changes|progress|status|update[sd]?|fixed|completed?|completion)\b/;

// An agent opens a guide with a cheer too.
const FOR_READERS =
  /\b(guide|readme|setup|install\w*|usage|reference|documentation|docs|manual|instructions|quick ?\w*|how to|api|architecture|checklist|roadmap|todo|spec\w*|features)\b/;
// `RUN_LOGIN_FIX.md` tells its reader what to do.
const ORDER = /^(run|apply|execute) (?!(\d+ )*(summary|report|results)\b)/;
const OPEN_WORK =
  /\b(todos?|to do|next steps|what ?s next|needed|required|remaining|pending|outstanding|planned|proposed|suggested|future|ideas|wishlist)\b/;

const TITLE_PARTS = / [-–—] |[:(]/;
const FOLDER_OF_REPORTS = /(^|\/)(reports|audits|reviews|summaries|hand-?offs|sessions|test[-_]results|fixes)$/i;

export function reportName({ path }: Subject, { conventions }: Surroundings): Clue | null {
  const clue = (weight: number, detail: string): Clue => ({ signal: "name", says: "report", weight, detail });
  const convention = conventionOfReport(conventions, path);
  if (convention) return clue(STRONG + FAIR, `It is a one-off write-up (${convention.name}).`);
  const words = wordsOf(path);
  const isSure = SURE.test(words) || (LOOKS_BACK.test(words) && isDated(path));
  const isFiled = FOLDER_OF_REPORTS.test(folderOf(path));
  if (!isSure && isFiled) return clue(isDated(path) ? STRONG : FAIR, `It lies in ${folderOf(path)}/.`);
  if (!isSure && !POSSIBLE.test(words)) return null;
  const weight = isSure && (standsOut(path) || isFiled) ? STRONG : isSure || standsOut(path) ? FAIR : WEAK;
  return clue(weight, `Its name is ${isSure ? "that" : "like that"} of a one-off write-up.`);
}

function isSureName(name: string): boolean {
  return SURE.test(plainWords(name));
}

export function isForReaders(words: string): boolean {
  return FOR_READERS.test(words);
}

/** `REMAINING_FIXES.md` lists what is still to do, however much it tells of what was done. */
export function namesOpenWork(path: string): boolean {
  return OPEN_WORK.test(wordsOf(path)) || ORDER.test(wordsOf(path));
}

/** Agents leave theirs at the top, in capitals or with a date. A manual's pages have none of that. */
export function standsOut(path: string): boolean {
  return folderOf(path) === "" || isDated(path) || /^[^a-z]+\.\w+$/.test(nameOf(path));
}

/** A title that only repeats a telling name adds little. */
export function reportTitle({ path, specs }: Subject, name: Clue | null): Clue | null {
  if (!name && isForReaders(wordsOf(path))) return null;
  const title = specs[0]?.title ?? "";
  const isSure = isSureName(title) || (TITLE_PARTS.test(title) && title.split(TITLE_PARTS).some(isSureName));
  return isSure
    ? {
        signal: "title",
        says: "report",
        weight: name?.weight === STRONG ? WEAK : !name && standsOut(path) ? STRONG : FAIR,
        detail: `Its title is "${title}".`,
      }
    : null;
}
