import { unescape as percentDecode } from "node:querystring";
import {
  dependenciesOf,
  isMarkdown,
  isPlainPath,
  type Link,
  linksOfOutline,
  memoize,
  type Outline,
  readFrontMatter,
  readLinks,
} from "@squad/formats/internal";
import { folderOf, inFolder } from "@squad/paths";
import { LARGEST_SPEC } from "../files.ts";
import { followLink, linkTarget, pageSource } from "./link-target.ts";
import type { Targets } from "./targets.ts";

export interface Reference {
  from: string;
  /** A spec, or a bundle's folder. */
  to: string;
  /**
   * A Markdown link can be pointed elsewhere. Any other way of naming a spec cannot. `folder` is a link or symlink to a
   * plain folder that holds it.
   */
  kind: "link" | "mention" | "folder";
}

interface Places {
  targets: Targets;
  /** The folders that hold specs. */
  folders: ReadonlySet<string>;
  /** Whether there is a file at this path. */
  exists(path: string): boolean;
}

export interface Lookup extends Places {
  /** What a link that is written in this folder leads to. */
  reachedFrom(folder: string): (link: string) => string[];
  /** What the link's path spells out, though it leads elsewhere. */
  strayFrom(folder: string): (link: string) => string[];
}

const POSSIBLE_LINK =
  /(?:\]\(|\]:|\b(?:href|src)\s*=)[\s"'<]*(?:([a-z][a-z\d+.-]*:|#)|([\w./-]{1,300})(?=[)#?"'\r\n]))?/gi;
const RELATIVE_NAME = /\.(?:md|markdown)(?![a-z\d-]|[._][a-z\d])(?<=([^\s"'`()<>[\]|*:,=]{1,500}))/gi;
const WIKI_LINK = /\[\[([^[\]|#\\\r\n]{1,300})/g;
// Its navigation names pages from the `docs` folder beside it.
const MKDOCS_CONFIG = /(^|\/)mkdocs\.ya?ml$/;
const FEW_LINKS = 50;
const PATH_BEFORE = /(?<=([\w.@~-][\w./@~-]{0,300}\/))/y;

/**
 * What one file points at; for a link to a plain folder, `to` is that folder. With `mentions` false, only its links
 * count. Its `outline`, if there is one, saves parsing it.
 */
export function readReferences(
  from: string,
  text: string,
  lookup: Lookup,
  mentions: boolean,
  outline?: Outline,
): Reference[] {
  const leadsToSpec = (path: string): boolean => lookup.reachedFrom(folderOf(from))(path).length > 0;
  const isLinking =
    isMarkdown(from) && (outline ? outline.links.some(([path]) => leadsToSpec(path)) : mayLink(text, leadsToSpec));
  const links = isLinking ? ((outline && linksOfOutline(outline, text)) ?? readLinks(text)) : [];
  const reached = links.map((link) => lookup.reachedFrom(folderOf(from))(link.target));
  const kindOf = (to: string): Reference["kind"] => (lookup.folders.has(to) ? "folder" : "link");
  const found = new Map(reached.flat().map((to) => [to, kindOf(to)]));
  const linkAt = linksByOffset(links, text.length);
  for (const [to, at] of mentions ? mentionsIn(from, text, lookup) : []) {
    if (!reached[linkAt(at)]?.includes(to)) found.set(to, "mention");
  }
  for (const to of isMarkdown(from) ? namedWithoutPath(from, text, lookup) : []) found.set(to, "mention");
  found.delete(from);
  return Array.from(found, ([to, kind]) => ({ from, to, kind }));
}

/** The same for a spec that names no other but by its links, and so need not be read. */
export function referencesOfLinks(from: string, { links }: Outline, lookup: Lookup, mentions: boolean): Reference[] {
  if (links.length === 0) return [];
  const folder = folderOf(from);
  const reached = lookup.reachedFrom(folder);
  const stray = lookup.strayFrom(folder);
  const found = new Map<string, Reference["kind"]>();
  for (const [link] of links) for (const to of reached(link)) found.set(to, lookup.folders.has(to) ? "folder" : "link");
  for (const [link] of mentions ? links : []) for (const to of stray(link)) found.set(to, "mention");
  found.delete(from);
  return Array.from(found, ([to, kind]) => ({ from, to, kind }));
}

export function lookupOf(places: Places): Lookup {
  // Files of one folder often have the same links.
  const reachedFrom = memoize((folder: string) =>
    memoize((link: string) => reachedBy(followLink(inFolder(folder, "_"), link, places.exists), places)),
  );
  const strayFrom = memoize((folder: string) =>
    memoize((link: string) => {
      const mentions = isPlainPath(link) ? [...mentionsIn(inFolder(folder, "_"), `(${link})`, places)] : [];
      return mentions.map(([to]) => to).filter((to) => !reachedFrom(folder)(link).includes(to));
    }),
  );
  return { ...places, reachedFrom, strayFrom };
}

function reachedBy(path: string, { targets, folders, exists }: Places): string[] {
  if (folders.has(path)) return [path];
  const held = targets.holding(path);
  if (held.length > 0) return held;
  return targets.named(pageSource(path)).filter(() => !exists(path));
}

/** Parsing costs far more than this test, which says yes to whatever it cannot rule out. */
function mayLink(text: string, leadsToSpec: (path: string) => boolean): boolean {
  if (text.length > LARGEST_SPEC) return false;
  for (const [, url, plainPath] of text.matchAll(POSSIBLE_LINK)) {
    if (!url && (!plainPath || leadsToSpec(plainPath))) return true;
  }
  return false;
}

function* mentionsIn(from: string, text: string, { targets, exists }: Places): Generator<[string, number]> {
  for (const { target, at } of targets.mentionsIn(text)) {
    // `docs/specs/a.md` ends like `specs/a.md`, and is another file if it exists.
    PATH_BEFORE.lastIndex = at;
    const before = PATH_BEFORE.exec(text)?.[1];
    const readings = before ? [linkTarget(from, before + target), linkTarget("", before + target)] : [target];
    if (readings.includes(target) || !readings.some(exists)) yield [target, at];
  }
  const bases = new Set([from, from.replace(MKDOCS_CONFIG, "$1docs/index.md")]);
  for (const { 1: written = "", index } of text.matchAll(RELATIVE_NAME)) {
    for (const base of bases) {
      for (const target of targets.named(linkTarget(base, percentDecode(written)))) yield [target, index];
    }
  }
}

/** `depends-on: login` and a wiki's `[[login]]`, which means the file beside it or else any of that name. */
function namedWithoutPath(from: string, text: string, { targets }: Lookup): string[] {
  const dependencies = /^["']?depends[-_]?on/im.test(text) ? dependenciesOf(readFrontMatter(text).frontMatter) : [];
  const pages = new Set(
    Array.from(text.matchAll(WIKI_LINK), ([, page = ""]) => page.trim().replace(/(\.md)?$/, ".md")),
  );
  return [
    ...dependencies
      .flatMap((written) => [linkTarget(from, written), linkTarget("", written)])
      .flatMap((path) => [...targets.named(path), ...targets.named(pageSource(path))]),
    ...[...pages].flatMap((page) => {
      const beside = targets.named(linkTarget(from, page));
      return beside.length > 0 ? beside : targets.endingIn(page);
    }),
  ];
}

/** Makes the function that gives the index of the link whose path or label is at an offset, or -1. */
function linksByOffset(links: Link[], length: number): (at: number) => number {
  const holds = (at: number, span?: { start: number; end: number }): boolean =>
    span !== undefined && span.start <= at && at < span.end;
  // An image may lie in a link's label, so a path counts first.
  if (links.length <= FEW_LINKS) {
    return (at) => {
      const index = links.findLastIndex((link) => holds(at, link));
      return index >= 0 ? index : links.findLastIndex(({ label }) => holds(at, label));
    };
  }
  const indexes = new Int32Array(length).fill(-1);
  for (const [index, { label }] of links.entries()) if (label) indexes.fill(index, label.start, label.end);
  for (const [index, { start, end }] of links.entries()) indexes.fill(index, start, end);
  return (at) => indexes[at] ?? -1;
}
