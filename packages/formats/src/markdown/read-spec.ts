import { type Box, isAtMargin, placesOfBoxes, readBoxes } from "./boxes.ts";
import { readDeclaredFiles } from "./declared-files.ts";
import { placesOfChangesLabels } from "./files-label.ts";
import { dependenciesOf, type FrontMatter, readFrontMatter } from "./front-matter.ts";
import { type Address, findAddresses, type Link, linksAt, placesOfLinks } from "./links.ts";
import { Markdown } from "./markdown.ts";
import { readTitle } from "./title.ts";

export interface SpecContent {
  /** The front matter's `title`, else the first level-1 heading outside code. */
  title: string | null;
  frontMatter: FrontMatter;
  /** The paths and globs that the spec says it changes. Empty means unknown. */
  files: string[];
  /** The front matter's `depends-on`, as written. */
  dependsOn: string[];
  links: Link[];
  boxes: Box[];
}

/** Reads a spec, or any Markdown such as a task's description. It never throws. */
export function readSpec(text: string): SpecContent {
  return parseSpec(text).content;
}

/** With what it was read from, for a reader that needs more of its links. The tree may hold only links and boxes. */
export function parseSpec(text: string): { content: SpecContent; markdown: Markdown; addresses: Address[] } {
  const { frontMatter, bodyStart } = readFrontMatter(text);
  const [links, boxes, labels] = [placesOfLinks(text), placesOfBoxes(text, bodyStart), placesOfChangesLabels(text)];
  const places = links.concat(boxes.filter((at) => !isAtMargin(text, at)));
  const markdown = new Markdown(text, bodyStart, { places, labels, plain: boxes });
  const addresses = findAddresses(markdown, links);
  const content: SpecContent = {
    title: readTitle(text, frontMatter, bodyStart),
    frontMatter,
    files: labels.length === 0 ? [] : readDeclaredFiles(markdown),
    dependsOn: dependenciesOf(frontMatter),
    links: linksAt(markdown, addresses),
    boxes: readBoxes(markdown, boxes),
  };
  return { content, markdown, addresses };
}
