import { type Box, readBoxes } from "./boxes.ts";
import { readDeclaredFiles } from "./declared-files.ts";
import { dependenciesOf, type FrontMatter, readFrontMatter } from "./front-matter.ts";
import { type Link, readLinks } from "./links.ts";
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
  const { frontMatter, bodyStart } = readFrontMatter(text);
  const markdown = new Markdown(text, bodyStart);
  return {
    title: readTitle(text, frontMatter, bodyStart),
    frontMatter,
    files: readDeclaredFiles(markdown),
    dependsOn: dependenciesOf(frontMatter),
    links: readLinks(markdown),
    boxes: readBoxes(markdown),
  };
}
