import { unescape as percentDecode } from "node:querystring";
import type { SyntaxNode } from "@lezer/common";
import type { Markdown } from "./markdown.ts";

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

export function readLinks(markdown: Markdown): Link[] {
  return markdown
    .find("URL", "HTMLTag", "HTMLBlock")
    .flatMap((node) => (node.name === "URL" ? markdownLink(markdown, node) : htmlLinks(markdown, node)));
}

function markdownLink(markdown: Markdown, url: SyntaxNode): Link[] {
  const { parent } = url;
  if (!parent || parent.name === "Autolink") return [];
  const bracket = markdown.text[url.from] === "<" ? 1 : 0;
  const [open, close] = parent.name === "LinkReference" ? [] : parent.getChildren("LinkMark");
  const label = open && close ? { label: { start: open.to, end: close.from } } : {};
  return linkAt(markdown, url.from + bracket, url.to - bracket).map((link) => ({ ...link, ...label }));
}

function htmlLinks(markdown: Markdown, html: SyntaxNode): Link[] {
  return [...markdown.source(html).matchAll(HTML_COMMENT_OR_ATTRIBUTE)].flatMap((match) => {
    const range = match.indices?.slice(1).find(Boolean);
    return range ? linkAt(markdown, html.from + range[0], html.from + range[1]) : [];
  });
}

function linkAt(markdown: Markdown, start: number, end: number): Link[] {
  const [address = ""] = markdown.text.slice(start, end).split(/[#?]/, 1);
  if (!address || URL_OR_NETWORK_PATH.test(address)) return [];
  const written = address.replace(LINE_NUMBERS, "");
  // A backslash escapes punctuation. Anywhere else it is a Windows separator.
  const plain = written
    .replace(/\\([!-,:-@[-`{-~])|\\/g, (_, escaped?: string) => escaped ?? "/")
    .replaceAll("&amp;", "&");
  const target = percentDecode(plain);
  if (target.length > LONGEST_PATH) return [];
  return [{ target, line: markdown.lineAt(start), start, end: start + written.length }];
}
