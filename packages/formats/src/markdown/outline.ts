import { readStatus } from "../assess/read-status.ts";
import { type Marks, readBriefMarks, readMarks } from "../assess/signs.ts";
import { type AnchorLink, anchorLinksAt, readAnchors } from "./anchors.ts";
import { asksToBeKept, textOf } from "./front-matter.ts";
import type { Link } from "./links.ts";
import { countOpenBoxes } from "./open-boxes.ts";
import { lastWordsOfPages } from "./page-names.ts";
import { parseSpec } from "./read-spec.ts";
import { filesThatStay } from "./staying-files.ts";

/** Something that a spec says, and the line that says it. */
export type OnLine = [string, number];

/** What the checks need of a spec's text, small enough to store for every spec. */
export interface Outline extends Marks {
  links: OnLine[];
  /** The text's length, and for each link where its path starts and ends and where its label does. */
  linkPlaces?: number[];
  anchorLinks: AnchorLink[];
  /** It links to `file:///…` or to a Windows drive. */
  localAddresses?: true;
  /** Its own anchors, one a line, if it links to any. */
  anchors?: string;
  /** It has the title of spec-kit's template. */
  specKit?: true;
  /** `lastWordsOfPages`, each followed by a space. */
  pages: string | null;
  /** The declared files that the spec does not itself set out to remove. */
  files: OnLine[];
  status: OnLine | null;
  /** Boxes that are not optional. */
  open: number;
  ticked: number;
  keep: boolean;
  /** It has a `depends-on`. */
  depends: boolean;
}

const LOCAL_ADDRESS = /^(file:|[a-z]:[\\/])/i;

/** A `brief` one is a fifth quicker. It lacks the wording and the names of files, which a check has no use for. */
export function readOutline(text: string, { brief = false } = {}): Outline {
  const { content: read, markdown, addresses } = parseSpec(text);
  const { frontMatter, links, files, boxes, dependsOn } = read;
  const anchorLinks = anchorLinksAt(markdown, addresses);
  const outline: Outline = {
    links: links.map(({ target, line }) => [target, line]),
    anchorLinks,
    pages: (brief ? null : lastWordsOfPages(text, links))?.map((word) => `${word} `).join("") ?? null,
    files: filesThatStay(text, files),
    status: readStatus(text, textOf(frontMatter, "status")),
    open: countOpenBoxes(text, read),
    ticked: boxes.filter((box) => box.ticked).length,
    keep: asksToBeKept(frontMatter),
    depends: dependsOn.length > 0,
  };
  // Texts that differ only in their line endings share an outline, though not their offsets.
  if (!brief && links.length > 0 && !text.includes("\r"))
    outline.linkPlaces = [text.length, ...links.flatMap(placesOf)];
  if (addresses.some(({ start }) => LOCAL_ADDRESS.test(text.slice(start, start + 8)))) outline.localAddresses = true;
  if (anchorLinks.some(([file]) => file === "")) outline.anchors = readAnchors(text).join("\n");
  if (read.title?.startsWith("Feature Specification")) outline.specKit = true;
  return Object.assign(outline, brief ? readBriefMarks(text, read) : readMarks(text, read, markdown));
}

function placesOf({ start, end, label }: Link): number[] {
  return [start, end, label?.start ?? start, label?.end ?? start];
}

/** The links of the outline's text, without parsing it again. Null if the outline does not say. */
export function linksOfOutline({ links, linkPlaces }: Outline, text: string): Link[] | null {
  if (linkPlaces?.[0] !== text.length) return links.length === 0 ? [] : null;
  return links.map(([target, line], index) => {
    const [start = 0, end = 0, labelStart = 0, labelEnd = 0] = linkPlaces.slice(1 + 4 * index, 5 + 4 * index);
    return { target, line, start, end, label: { start: labelStart, end: labelEnd } };
  });
}
