import { statSync } from "node:fs";
import { decode, isTemplate, memoize, readOutline } from "@squad/formats/internal";
import { LARGEST_SPEC, readIfPresent } from "../../files.ts";
import { followLink, pageSource } from "../../references/link-target.ts";
import type { Survey } from "../../survey.ts";
import type { Evidence, Problem, Rule } from "../rule.ts";

// What a browser or a code host understands by itself (the top, a line, a text, a footnote), a route, or a placeholder.
const NEEDS_NO_HEADING = /^(top$|readme$|l\d+(c\d+)?(-l?\d+(c\d+)?)?$|:~:|fn(ref)?[-:\d]|[/!^])|[{}<>$…]|\.\.\./;
const SITE_CONFIG =
  /(^|\/)(mkdocs\.ya?ml|book\.toml|_config\.yml|hugo\.\w+|docusaurus\.config\.\w+|\.vitepress\/config\.\w+)$/;

export const brokenAnchor: Rule<"broken-anchor"> = {
  name: "broken-anchor",
  meaning: "A link names a heading that its file does not have.",
  severity: "warning",
  advice:
    "Correct what follows the #. GitHub writes a heading in lower case, with hyphens for spaces and no punctuation.",
  find,
};

async function find({ survey, works }: Evidence): Promise<Problem[]> {
  const specs = works.flatMap((work) => work.specs);
  const outlines = new Map(specs.map(({ path, outline }) => [path, outline]));
  const anchorsIn = memoize((path: string): Set<string> | null => {
    const anchors = outlines.get(path)?.anchors ?? readAnchorsOf(survey, path);
    return anchors === null ? null : new Set(anchors.split("\n"));
  });
  const byLetters = memoize((anchors: Set<string>) => new Map(Array.from(anchors, (each) => [lettersOf(each), each])));
  // Each site generator treats a heading's punctuation in its own way.
  const hasSite = [...(survey.statuses?.keys() ?? [])].some((path) => SITE_CONFIG.test(path));
  return specs
    .filter(({ path, outline }) => outline.anchorLinks.length > 0 && !isTemplate(path))
    .flatMap(({ path, outline }) =>
      outline.anchorLinks.flatMap(([file, written, line]): Problem[] => {
        const anchor = written.toLowerCase();
        if (NEEDS_NO_HEADING.test(anchor)) return [];
        const linked = file ? followLink(path, file, survey.exists) : path;
        const target = file && !survey.exists(linked) ? pageSource(linked) : linked;
        const anchors = anchorsIn(target);
        if (!anchors || anchors.has(anchor) || anchors.has(anchor.replace(/^user-content-/, ""))) return [];
        const respelled = byLetters(anchors).get(lettersOf(anchor));
        if (respelled && hasSite) return [];
        const meant = respelled ?? onlyOneLike(anchor, anchors);
        const message = `The link to ${file}#${written} leads to no heading.${meant ? ` Was #${meant} meant?` : ""}`;
        return [{ path, line, message, related: [target], weight: 0 }];
      }),
    );
}

/** Null for what is not a Markdown file that can be read. */
function readAnchorsOf({ workspace, exists }: Survey, path: string): string | null {
  if (!/\.(md|markdown)$/i.test(path) || path.startsWith("../") || !exists(path)) return null;
  const file = `${workspace.root}/${path}`;
  try {
    const stats = statSync(file);
    const bytes = stats.isFile() && stats.size <= LARGEST_SPEC ? readIfPresent(file) : null;
    return bytes && readOutline(decode(bytes)).anchors;
  } catch (error) {
    workspace.warn(
      `${path} cannot be read (${(error as NodeJS.ErrnoException).code}), so its anchors are not checked.`,
    );
    return null;
  }
}

function lettersOf(anchor: string): string {
  return anchor.normalize("NFC").replace(/[^\p{L}\p{N}]/gu, "");
}

/** A heading that was reworded or renumbered most often keeps its first word. */
function onlyOneLike(anchor: string, anchors: Set<string>): string | undefined {
  const firstWord = (text: string): string | undefined => /\p{L}{3,}/u.exec(text)?.[0];
  const word = firstWord(anchor);
  const alike = word && anchors.size < 1000 ? [...anchors].filter((each) => firstWord(each) === word) : [];
  return alike.length === 1 ? alike[0] : undefined;
}
