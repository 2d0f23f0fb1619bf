import { unescape as percentDecode } from "node:querystring";
import GithubSlugger from "github-slugger";
import { readFrontMatter } from "./front-matter.ts";
import { type Address, linkAt } from "./links.ts";
import { HEADINGS, Markdown } from "./markdown.ts";

/** A link's file (empty for its own), the anchor after its `#`, and its line. */
export type AnchorLink = [string, string, number];

const HEADING_SIGN = /#[ \t]|[=-][ \t]*[\r\n]|[=-]$/g;
const HTML_ID = /<[a-z][^<>]{0,1000}?\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))/gi;
// `{#id}`, `{: #id}` and MDX's `{/* #id */}`, which site generators take for the anchor.
const CUSTOM_ID = /\{(?::|\/\*)? *#([^\s{}]{1,200})[^{}\n]{0,200}\}/g;
const INLINE_MARKS = /(`+)(.+?)\1|!\[[^[\]]*\]\([^()]*\)|\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])|<\/?[a-z][^<>]*>/gi;
const EMPHASIS = /(?<![\p{L}\p{N}\\])(_{1,3})(?=\S)(.+?)\1(?![\p{L}\p{N}])/gu;
const LONGEST_HEADING = 1000;

/** What a link can name after `#`, in lower case: each heading as GitHub spells it, and each id that is given by hand. */
export function readAnchors(text: string): string[] {
  const places = Array.from(text.matchAll(HEADING_SIGN), ({ index }) => index);
  const markdown = new Markdown(text, readFrontMatter(text).bodyStart, { places });
  const slugger = new GithubSlugger();
  const headings = markdown.findAt(places, ...HEADINGS).map((node) => markdown.heading(node)?.text ?? "");
  const ids = [
    ...(text.includes("<") ? text.matchAll(HTML_ID) : []),
    ...(text.includes("{") ? text.matchAll(CUSTOM_ID) : []),
  ];
  return [
    ...headings.map((heading) => slugger.slug(asShown(heading.slice(0, LONGEST_HEADING)))),
    ...ids.map((match) => match.slice(1).find(Boolean)?.toLowerCase() ?? ""),
  ].map((anchor) => anchor.normalize("NFC"));
}

/** A heading without the marks that would leave letters or underscores in its anchor. */
function asShown(heading: string): string {
  if (!/[[<_&]/.test(heading)) return heading;
  const shown = (mark: string, _ticks: string, code?: string, label?: string): string =>
    // An escaped underscore is no emphasis, and the backslash drops out of the anchor.
    code?.replaceAll("_", "\\_") ?? label ?? (/^<https?:/i.test(mark) ? mark : "");
  return heading
    .replace(INLINE_MARKS, shown)
    .replace(EMPHASIS, "$2")
    .replace(/&(?:[a-z]{2,8}|#\d{1,6});/gi, "");
}

export function anchorLinksAt(markdown: Markdown, addresses: Address[]): AnchorLink[] {
  return addresses.flatMap((address): AnchorLink[] => {
    const written = markdown.text.slice(address.start, address.end);
    const mark = written.indexOf("#");
    if (mark < 0 || mark === written.length - 1) return [];
    const file = mark === 0 ? "" : linkAt(markdown, address)?.target;
    const anchor = percentDecode(written.slice(mark + 1).replace(/\\(?=\p{P})/gu, ""));
    return file === undefined ? [] : [[file, anchor, markdown.lineAt(address.start)]];
  });
}
