import { isTemplate, memoize } from "@squad/formats/internal";
import { fold } from "@squad/paths";
import { loadAnchors } from "../../links/anchors.ts";
import { followLink, pageSource } from "../../references/link-target.ts";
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

async function find({ survey }: Evidence): Promise<Problem[]> {
  const links = (await survey.outlines())
    .filter(({ path, outline }) => outline.anchorLinks.length > 0 && !isTemplate(path))
    .flatMap(({ path, outline }) =>
      outline.anchorLinks.flatMap(([file, written, line]) => {
        if (NEEDS_NO_HEADING.test(written.toLowerCase())) return [];
        const linked = file ? followLink(path, file, survey.exists) : path;
        return { path, line, file, written, target: file && !survey.exists(linked) ? pageSource(linked) : linked };
      }),
    );
  if (links.length === 0) return [];
  const anchorsIn = await loadAnchors(survey, new Set(links.map(({ target }) => target)));
  const byLetters = memoize((anchors: Set<string>) => new Map(Array.from(anchors, (each) => [lettersOf(each), each])));
  // Each site generator treats a heading's punctuation in its own way.
  const hasSite = memoize(() => [...(survey.statuses?.keys() ?? [])].some((path) => SITE_CONFIG.test(path)));
  return links.flatMap(({ path, line, file, written, target }): Problem[] => {
    const anchor = fold(written);
    const anchors = anchorsIn.get(target);
    if (!anchors || anchors.has(anchor) || anchors.has(anchor.replace(/^user-content-/, ""))) return [];
    const respelled = byLetters(anchors).get(lettersOf(anchor));
    if (respelled && hasSite(null)) return [];
    const meant = respelled ?? onlyOneLike(anchor, anchors);
    const message = `The link to ${file}#${written} leads to no heading.${meant ? ` Was #${meant} meant?` : ""}`;
    return [{ path, line, message, related: [target], weight: 0 }];
  });
}

function lettersOf(anchor: string): string {
  return anchor.replace(/[^\p{L}\p{N}]/gu, "");
}

/** A heading that was reworded or renumbered most often keeps its first word. */
function onlyOneLike(anchor: string, anchors: Set<string>): string | undefined {
  const firstWord = (text: string): string | undefined => /\p{L}{3,}/u.exec(text)?.[0];
  const word = firstWord(anchor);
  const alike = word && anchors.size < 1000 ? [...anchors].filter((each) => firstWord(each) === word) : [];
  return alike.length === 1 ? alike[0] : undefined;
}
