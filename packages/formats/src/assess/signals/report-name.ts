import { folderOf, nameOf } from "@squad/paths";
import { isDated, plainWords, wordsOf } from "../kind.ts";
import { type Clue, FAIR, STRONG, type Subject, WEAK } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

const JOB =
  "(implementation|completion|fix(es)?|bug ?fix(es)?|session|tests?|testing|phase ?\\d*|task ?\\d*|sprint ?\\d*|day ?\\d*|final|work|changes?|refactor(ing)?|migration|cleanup|verification|validation|audit|review|progress|status|delivery|integration|update|upgrade|optimi[sz]ation|improvements?|investigation|pr|readiness|scorecard)";
const TAIL = "( (v?\\d+\\w*|final|detailed|readme|notes))*$";
/** Nothing but an account of one job is called so. */
const SURE = new RegExp(
  `\\b${JOB} (\\d+ )*(summary|report|results|recap)\\b|\\S (?<!(auto|tab|code|of|to|mark) )(completed?|done|fixed|resolved|verified|applied|fix(es)?|success)${TAIL}|^(fixed|bug ?fixes|fixes)${TAIL}|\\S findings${TAIL}|^session 20\\d\\d|^hand ?(off|over) \\w|\\bsession hand ?(off|over)\\b|\\b(code ?base|code|milestone) (audit|review findings)${TAIL}`,
);
/** A feature's page may be called so too: "Email verification", "Sales report". */
const POSSIBLE =
  /\b(summary|report|results|audit|verification|review|analysis|assessment|investigation|findings|retro(spective)?|hand ?(off|over)|fix(es)?|improvements|implementation|optimi[sz]ation|comparison|changes|progress|status|update|completed?|completion)\b/;

const FOLDER_OF_REPORTS = /(^|\/)(reports|audits|reviews|summaries|hand-?offs|sessions|test[-_]results|fixes)$/i;

export function reportName({ path }: Subject, { conventions }: Surroundings): Clue | null {
  const clue = { signal: "name", says: "report" } as const;
  const convention = conventions.find(({ reports }) => reports?.test(path));
  if (convention) return { ...clue, weight: STRONG + FAIR, detail: `It is a one-off write-up (${convention.name}).` };
  const words = wordsOf(path);
  // Agents leave theirs at the top, in capitals or with a date. A manual's pages have none of that.
  const standsOut = folderOf(path) === "" || isDated(path) || /^[^a-z]+\.\w+$/.test(nameOf(path));
  const isSure = SURE.test(words);
  const isFiled = FOLDER_OF_REPORTS.test(folderOf(path));
  if (!isSure && isFiled) return { ...clue, weight: FAIR, detail: `It lies in ${folderOf(path)}/.` };
  if (!isSure && !POSSIBLE.test(words)) return null;
  const weight = isSure && (standsOut || isFiled) ? STRONG : isSure || standsOut ? FAIR : WEAK;
  return { ...clue, weight, detail: `Its name is ${isSure ? "that" : "like that"} of a one-off write-up.` };
}

/** A title that only repeats a telling name adds little. */
export function reportTitle({ specs }: Subject, name: Clue | null): Clue | null {
  const title = specs[0]?.title ?? "";
  const isSure = title.split(/ [-–—] |[:(]/).some((part) => SURE.test(plainWords(part)));
  return isSure
    ? {
        signal: "title",
        says: "report",
        weight: name?.weight === STRONG ? WEAK : FAIR,
        detail: `Its title is "${title}".`,
      }
    : null;
}
