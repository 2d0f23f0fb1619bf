import { createHash } from "node:crypto";
import { parser } from "@lezer/markdown";

export interface Decision {
  id: string;
  title: string;
  author: string | null;
  /** `YYYY-MM-DD`. */
  date: string | null;
  body: string;
}

/** A decision and where it is in the log's text. */
interface Entry extends Decision {
  from: number;
  to: number;
}

interface Heading {
  level: number;
  title: string;
  from: number;
  to: number;
}

interface Section extends Heading {
  dated: boolean;
  signed: boolean;
  /** No text stands between it and the next heading. */
  bare: boolean;
  /** The highest rank of a heading such as "Rationale" between it and the next one that is dated or signed. */
  partAhead: number;
}

const ID_COMMENT = /<!-- decision ([0-9a-f]{10}) -->/;
const OWN_ENTRY = /^(?=### .*\n\*\*By:\*\* .*<!-- decision [0-9a-f]{10} -->)/m;
const OWN_BYLINE = /^\*\*By:\*\* .*<!-- decision [0-9a-f]{10} -->/;
const DATE = /(?<!\d)\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)/;
const LEADING_DATE = /^[[(]?\d{4}-\d\d-\d\d(?:[T ]\d\d[\d:.+Z-]*\w)?[\])]?\s*[:—–-]?\s*/;
const PART_OF_AN_ENTRY =
  /^(?:the )?(?:context|background|problem|summary|decisions?|decisions? made|rationale|why|what|consequences|impact|implications|alternatives|options|status|implementation|notes?|outcome|next steps|references|related|files|changes)\b[\w ]{0,12}:?$/i;

/** Reads a log in which Squad's own entries may stand among those that people and older tools wrote. */
export function readEntries(text: string): Entry[] {
  let offset = 0;
  // Cut first, so that a code fence left open in one entry cannot swallow those that Squad added after it.
  return text.split(OWN_ENTRY).flatMap((part) => {
    const start = offset;
    offset += part.length;
    return entriesOf(part).map((entry) => ({ ...entry, from: entry.from + start, to: entry.to + start }));
  });
}

function entriesOf(text: string): Entry[] {
  const entries: Entry[] = [];
  const sections = sectionsOf(text);
  let open: Section | undefined;
  // The highest rank among the open entry's headings. A pasted note keeps its own, which may outrank its title.
  let top = 0;
  const close = (to: number): void => {
    if (open) entries.push(entryOf(open, text.slice(open.to, to).trim(), to));
    open = undefined;
  };
  for (const [index, section] of sections.entries()) {
    const { level, title, dated, bare } = section;
    if (level > 3 || !title) continue;
    if (open && continues(open, top, section)) {
      top = Math.min(top, level);
      continue;
    }
    close(section.from);
    const next = sections[index + 1];
    const onlyGroups = bare && next !== undefined && next.level > level && !PART_OF_AN_ENTRY.test(next.title);
    const titlesTheLog = level === 1 && !dated && entries.length === 0;
    if (dated || !(onlyGroups || titlesTheLog)) open = section;
    top = level;
  }
  close(text.length);
  return entries;
}

/** In doubt a section stands alone: as part of an old entry, a standing rule would be archived with it. */
function continues(entry: Section, top: number, { level, title, dated, signed, partAhead }: Section): boolean {
  if (dated) return false;
  if (level > entry.level || PART_OF_AN_ENTRY.test(title)) return true;
  return entry.dated && !signed && (level > top || (level < entry.level && partAhead <= level));
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  for (const heading of headingsOf(text).reverse()) {
    const next = sections.at(-1);
    const lead = text.slice(heading.to, next?.from).trim();
    const dated = DATE.test(heading.title) || DATE.test(field("date", lead) ?? "");
    const ownPart = next && PART_OF_AN_ENTRY.test(next.title) ? next.level : Infinity;
    const partAhead = !next || next.dated || next.signed ? Infinity : Math.min(ownPart, next.partAhead);
    sections.push({ ...heading, dated, signed: authorIn(lead) !== undefined, bare: lead === "", partAhead });
  }
  return sections.reverse();
}

function entryOf({ title, from }: Heading, text: string, to: number): Entry {
  return {
    id: ID_COMMENT.exec(OWN_BYLINE.exec(text)?.[0] ?? "")?.[1] ?? decisionId(title, text),
    title: title.replace(LEADING_DATE, "") || title,
    author: authorIn(text) ?? null,
    date: (DATE.exec(title) ?? DATE.exec(field("date", text) ?? ""))?.[0] ?? null,
    body: text.replace(OWN_BYLINE, "").trim(),
    from,
    to,
  };
}

/** The same words give the same id, which is how a decision lands only once. */
export function decisionId(title: string, body: string): string {
  const words = [title, body].map((text) => text.normalize("NFC").replace(/\s+/g, " ").trim());
  return createHash("sha256").update(words.join("\n")).digest("hex").slice(0, 10);
}

export function renderEntry({ id, title, author, date, body }: Decision): string {
  return `### ${date}: ${title}\n**By:** ${author} <!-- decision ${id} -->\n${body && `\n${asBody(body)}\n`}`;
}

/** Keeps a body from passing for entries of its own. */
function asBody(text: string): string {
  return headingsOf(text)
    .reduceRight(
      (rest, { from, level }) => rest.slice(0, from) + "#".repeat(Math.max(0, 4 - level)) + rest.slice(from),
      text,
    )
    .replace(new RegExp(ID_COMMENT, "g"), "");
}

/** Splits a note that someone dropped in the inbox. */
export function readNote(text: string): { title?: string; author?: string; body: string } {
  const [first] = headingsOf(text);
  const titled = first?.from === 0;
  return {
    title: titled ? first.title.replace(LEADING_DATE, "") : undefined,
    author: authorIn(text),
    body: (titled ? text.slice(first.to) : text).trim().replace(OWN_BYLINE, ""),
  };
}

function authorIn(text: string): string | undefined {
  return field("(?:by|author|decided by)", text)?.replace(ID_COMMENT, "").trim();
}

/** The value of a line such as `**Date:** 2026-03-01`. */
function field(name: string, text: string): string | undefined {
  return new RegExp(String.raw`^(?:[-*>] )?\*{0,2}${name}\*{0,2}:\*{0,2}[ \t]*(\S.*)`, "im").exec(text)?.[1];
}

function headingsOf(text: string): Heading[] {
  const headings: Heading[] = [];
  for (let node = parser.parse(text).topNode.firstChild; node; node = node.nextSibling) {
    if (!node.name.startsWith("ATXHeading")) continue;
    const { from, to } = node;
    const title = text.slice(from, to).replace(/^#+|\s#+\s*$/g, "");
    headings.push({ level: Number(node.name.at(-1)), title: title.trim(), from, to });
  }
  return headings;
}
