import { unescape as percentDecode } from "node:querystring";
import { dependenciesOf, isMarkdown, type Link, Markdown, readFrontMatter, readLinks } from "@squad/formats/internal";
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

export interface Lookup {
  targets: Targets;
  /** The folders that hold specs. */
  folders: ReadonlySet<string>;
  /** Whether there is a file at this path. */
  exists(path: string): boolean;
}

const POSSIBLE_LINK =
  /(?:\]\(|\]:|\b(?:href|src)\s*=)[\s"'<]*(?:([a-z][a-z\d+.-]*:|#)|([\w./-]{1,300})(?=[)#?"'\r\n]))?/gi;
const RELATIVE_NAME = /\.(?:md|markdown)(?![a-z\d-]|[._][a-z\d])(?<=([^\s"'`()<>[\]|*:,=]{1,500}))/gi;
const WIKI_LINK = /\[\[([^[\]|#\\\r\n]{1,300})/g;
// Its navigation names pages from the `docs` folder beside it.
const MKDOCS_CONFIG = /(^|\/)mkdocs\.ya?ml$/;
const PATH_BEFORE = /(?<=([\w.@~-][\w./@~-]{0,300}\/))/y;

/**
 * What one file points at; for a link to a plain folder, `to` is that folder. With `mentions` false, only its links
 * count. `written` are its links' paths, if they are known.
 */
export function readReferences(
  from: string,
  text: string,
  lookup: Lookup,
  mentions: boolean,
  written?: string[],
): Reference[] {
  const leadsToSpec = (path: string): boolean => leadsToTarget(from, path, lookup);
  const isLinking = isMarkdown(from) && (written ? written.some(leadsToSpec) : mayLink(text, leadsToSpec));
  const links = isLinking ? linksIn(text) : [];
  const reached = links.map((link) => reachedBy(followLink(from, link.target, lookup.exists), lookup));
  const kindOf = (to: string): Reference["kind"] => (lookup.folders.has(to) ? "folder" : "link");
  const found = new Map(reached.flat().map((to) => [to, kindOf(to)]));
  const linkAt = linksByOffset(links, found.size > 0 ? text.length : 0);
  for (const [to, at] of mentions ? mentionsIn(from, text, lookup) : []) {
    if (!reached[linkAt[at] ?? -1]?.includes(to)) found.set(to, "mention");
  }
  for (const to of isMarkdown(from) ? namedWithoutPath(from, text, lookup) : []) found.set(to, "mention");
  found.delete(from);
  return Array.from(found, ([to, kind]) => ({ from, to, kind }));
}

export function leadsToTarget(from: string, written: string, lookup: Lookup): boolean {
  return reachedBy(followLink(from, written, lookup.exists), lookup).length > 0;
}

export function linksIn(text: string): Link[] {
  return readLinks(new Markdown(text, readFrontMatter(text).bodyStart, { wholeFrom: text.length }));
}

function reachedBy(path: string, { targets, folders, exists }: Lookup): string[] {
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

function* mentionsIn(from: string, text: string, { targets, exists }: Lookup): Generator<[string, number]> {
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

/** For each offset, the index of the link whose path or label is there, or -1. An image may lie in a link's label. */
function linksByOffset(links: Link[], length: number): Int32Array {
  const indexes = new Int32Array(length).fill(-1);
  for (const [index, { label }] of links.entries()) if (label) indexes.fill(index, label.start, label.end);
  for (const [index, { start, end }] of links.entries()) indexes.fill(index, start, end);
  return indexes;
}
