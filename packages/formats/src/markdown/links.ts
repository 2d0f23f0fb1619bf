import { unescape as percentDecode } from "node:querystring";
import type { SyntaxNode } from "@lezer/common";
import { readFrontMatter } from "./front-matter.ts";
import { Markdown } from "./markdown.ts";
import { placesOfHtmlLinks } from "./markdown-parser.ts";
import { placesOfMark } from "./marks.ts";

/** A link, image or link definition that points at a file rather than at a URL or an anchor. */
export interface Link {
  /** The path, decoded, without its `#anchor`, `?query` or `:line`. */
  target: string;
  line: number;
  /** Where the path stands in the text, as written. */
  start: number;
  end: number;
  /** Where the text that a reader sees stands, for an inline link. */
  label?: { start: number; end: number };
}

const URL_OR_NETWORK_PATH = /^([a-z][a-z\d+.-]*:|\/\/)/i;
// Editors follow `src/a.ts:12`.
const LINE_NUMBERS = /(?<=[^:]):\d+([:-]\d+)?$/;
const LONGEST_PATH = 1024;
const HTML_COMMENT_OR_ATTRIBUTE = /<!--[\s\S]*?(?:-->|$)|\s(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))/dgi;
const AFTER_LABEL = /\][(:]/y;

/** Where an address stands in the text, whatever it leads to. */
export interface Address {
  start: number;
  end: number;
  label?: { start: number; end: number };
}

export function readLinks(text: string): Link[] {
  const places = placesOfLinks(text);
  const markdown = new Markdown(text, readFrontMatter(text).bodyStart, { places });
  return linksAt(markdown, findAddresses(markdown, places));
}

/** In order. Every link holds one, though some are in code. */
export function placesOfLinks(text: string): number[] {
  const html = placesOfHtmlLinks(text);
  const places = placesOfMark(text, "]", AFTER_LABEL);
  return html.length > 0 ? places.concat(html).sort((a, b) => a - b) : places;
}

export function findAddresses(markdown: Markdown, places: number[]): Address[] {
  return markdown
    .findAt(places, "Link", "Image", "LinkReference", "HTMLTag", "HTMLBlock")
    .flatMap((node) => (node.name.startsWith("HTML") ? htmlAddresses(markdown, node) : addressOf(markdown, node)))
    .sort((a, b) => a.start - b.start);
}

function addressOf(markdown: Markdown, link: SyntaxNode): Address[] {
  const url = link.getChild("URL");
  if (!url) return [];
  const bracket = markdown.text[url.from] === "<" ? 1 : 0;
  const [open, close] = link.name === "LinkReference" ? [] : link.getChildren("LinkMark");
  const label = open && close ? { label: { start: open.to, end: close.from } } : {};
  return [{ start: url.from + bracket, end: url.to - bracket, ...label }];
}

function htmlAddresses(markdown: Markdown, html: SyntaxNode): Address[] {
  return [...markdown.source(html).matchAll(HTML_COMMENT_OR_ATTRIBUTE)].flatMap((match) => {
    const range = match.indices?.slice(1).find(Boolean);
    return range ? { start: html.from + range[0], end: html.from + range[1] } : [];
  });
}

export function linksAt(markdown: Markdown, addresses: Address[]): Link[] {
  return addresses.flatMap((address) => linkAt(markdown, address) ?? []);
}

/** Null for a URL, and for an anchor in the same file. */
export function linkAt(markdown: Markdown, { start, end, label }: Address): Link | null {
  const [address = ""] = markdown.text.slice(start, end).split(/[#?]/, 1);
  if (!address || URL_OR_NETWORK_PATH.test(address)) return null;
  const written = address.replace(LINE_NUMBERS, "");
  // A backslash escapes punctuation. Anywhere else it is a Windows separator.
  const plain = written
    .replace(/\\([!-,:-@[-`{-~])|\\/g, (_, escaped?: string) => escaped ?? "/")
    .replaceAll("&amp;", "&");
  const target = percentDecode(plain);
  if (target.length > LONGEST_PATH) return null;
  return { target, line: markdown.lineAt(start), start, end: start + written.length, ...(label && { label }) };
}
