import { type Box, isOpen } from "../markdown/boxes.ts";
import { archivalOf, textOf } from "../markdown/front-matter.ts";
import type { Markdown } from "../markdown/markdown.ts";
import type { SpecContent } from "../markdown/read-spec.ts";
import { readCommitMessages } from "./commit-messages.ts";
import { criteriaAmong } from "./criteria.ts";
import { readNamedFiles } from "./named-files.ts";
import { readWording, type Wording } from "./wording.ts";

/** What `assess` needs of one file's text. An outline has all of it. */
export interface Signs extends Marks {
  /** As it is written, with its line. */
  status: [string, number] | null;
  open: number;
  ticked: number;
  keep: boolean;
  /** The files that it declares, each with its line. */
  files: [string, number][];
}

/** The signs that only `assess` reads. Each is left out where it does not apply, to keep the cache small. */
export interface Marks extends Wording {
  /** How many of the open boxes are chores. */
  chores?: number;
  /** How many more are criteria, in a plan that has ticked boxes too. */
  criteria?: number;
  /** Its front matter says that it is archived. */
  archived?: true;
  /** Its status is in its front matter. */
  declared?: true;
  /** Its title calls it a decision record. */
  decision?: true;
  /** Its front matter is that of a site's page, or of a prompt that a program loads. */
  loaded?: true;
  /** It holds U+FFFD, so its bytes may not have been decoded whole. */
  garbled?: true;
  /** Every file that it names: see `readNamedFiles`. */
  named?: string;
  /** The commits that it plans: see `readCommitMessages`. */
  messages?: string[];
}

// What is left to do once the work itself is there: sending it in, and looking it over.
const CHORE =
  /\b(pull request|prs?|merge (to|into)|code review|sign[- ]?off|changelog|release notes|manual(ly)?|quickstart|smoke[- ]test|close (the )?(\w+ )?issue)\b|^\W*(?:T?[\d.]+\W+)?(?:\[\w+\] *)*(commit|push|announce|update .{1,60} if (needed|necessary)|(run|re-?run) (the |all |full |final )*(\w+ )?(tests?|lint\w*|suite|checks)|final (review|check\w*|validation|verification))\b/i;
const BUILDS =
  /^\W*(?:T?[\d.]+\W+)?(?:\[\w+\] *)*(add|build|create|implement|fix|support|refactor|migrate|handle|allow|show)\b(?! (a |the )?(pull request|pr|changelog)\b)/i;
const DECISION = /^\W*(adr\b|(architectur(e|al) )?decision record\b|decision:)|\badr\W*$/i;

const READ_BY_PROGRAMS = [
  "sidebar_position",
  "sidebar_label",
  "sidebar",
  "nav_order",
  "permalink",
  "layout",
  "ms.date",
  "allowed-tools",
  "argument-hint",
  "applyto",
  "alwaysapply",
  "inclusion",
];

type Read = Pick<SpecContent, "frontMatter" | "boxes" | "title">;

/** The marks that a check needs too. */
export function readBriefMarks(text: string, { frontMatter, boxes, title }: Read): Marks {
  const chores = boxes.filter((box) => isOpen(box) && isChore(box)).length;
  const marks: Marks = {};
  if (chores > 0) marks.chores = chores;
  if (archivalOf(frontMatter)) marks.archived = true;
  if (textOf(frontMatter, "status") !== null) marks.declared = true;
  if (DECISION.test(title ?? "")) marks.decision = true;
  if (Object.keys(frontMatter).some((key) => READ_BY_PROGRAMS.includes(key))) marks.loaded = true;
  if (text.includes("\ufffd")) marks.garbled = true;
  return marks;
}

export function readMarks(text: string, read: Read, markdown: Markdown): Marks {
  const marks = readBriefMarks(text, read);
  const { boxes } = read;
  const isBegun = boxes.some(isOpen) && boxes.some(({ ticked }) => ticked);
  const listed = isBegun ? criteriaAmong(boxes.filter(isOpen), markdown) : [];
  const criteria = listed.filter((box) => !isChore(box) && !BUILDS.test(box.text)).length;
  const named = readNamedFiles(text);
  const messages = readCommitMessages(text);
  if (criteria > 0) marks.criteria = criteria;
  if (named) marks.named = named;
  if (messages.length > 0) marks.messages = messages;
  return Object.assign(marks, readWording(text));
}

function isChore(box: Box): boolean {
  const text = box.text.replaceAll("\u00a0", " ");
  return CHORE.test(text) && !BUILDS.test(text);
}
