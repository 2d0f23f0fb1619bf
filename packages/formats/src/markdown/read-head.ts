import { decode } from "./encoding.ts";
import { archivalOf, readFrontMatter } from "./front-matter.ts";
import { readTitle } from "./title.ts";

interface SpecHead {
  title: string | null;
  archival: { date: number | null } | null;
}

/** What a spec says of itself at its top, without parsing the rest where that can be helped. */
export function readHead(bytes: Buffer): SpecHead {
  const text = decode(bytes);
  const { frontMatter, bodyStart } = readFrontMatter(text);
  return {
    title: readTitle(text, frontMatter, bodyStart),
    archival: archivalOf(frontMatter),
  };
}
