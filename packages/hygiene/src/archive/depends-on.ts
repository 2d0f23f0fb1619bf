import { dependenciesOf, readFrontMatter } from "@squad/formats/internal";
import { linkTarget } from "../references/link-target.ts";
import { type Edit, type Relocation, respell } from "../references/mend-links.ts";

const ENTRY = /^["']?depends[-_]?on["']? *[:=][\s\S]*?(?=^[^\s#-]|^---)/im;
// From its first character to a comma, bracket, closing quote, comment or the end of the line.
const ITEM = /([^\s"'[\],:#-](?:[^\r\n"'[\],:#]|'(?=\p{L})){0,1000})/gu;

/** Keeps each `depends-on` entry naming the same spec. An entry is a path from its spec's folder, or from the project root. */
export function dependencyEdits(text: string, { from, to, destinationOf, exists }: Relocation): Edit[] {
  const { frontMatter, bodyStart } = readFrontMatter(text);
  const entry = ENTRY.exec(text.slice(0, bodyStart));
  if (!entry) return [];
  const dependencies = new Set(dependenciesOf(frontMatter));
  return [...entry[0].matchAll(ITEM)].flatMap(({ 1: item = "", index }) => {
    const written = item.trimEnd();
    const ending = ["", ".md"].find(
      (each) => exists(linkTarget(from, written + each)) || exists(linkTarget("", written + each)),
    );
    if (!dependencies.has(written) || ending === undefined) return [];
    const [before, after] = exists(linkTarget(from, written + ending)) ? [from, to] : ["", ""];
    const destination = destinationOf(linkTarget(before, written + ending));
    if (destination === null || linkTarget(after, written + ending) === destination) return [];
    const start = entry.index + index;
    const mended = respell(written, after, destination.slice(0, destination.length - ending.length));
    return { start, end: start + written.length, text: mended };
  });
}
