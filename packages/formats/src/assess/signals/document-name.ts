import { isDated, type Kind, wordsOf } from "../kind.ts";
import { type Clue, STRONG, type Subject } from "../signal.ts";

const WELL_KNOWN =
  /^(change ?log|changes|history|news|release notes|releases|contributing|contributors|authors|maintainers|licen[cs]e|notice|security|support|code of conduct|governance|index|summary|sidebar|toc|overview|backlog|skill|copilot instructions|(agents|claude|gemini) local)$/;
const DOCUMENTATION =
  /\b(guide(lines?)?|reference|ref|manual|handbook|tutorial|how ?to|quick ?start|getting started|faq|troubleshooting|runbook|playbook|policy|glossary|conventions|standards|principles|best practices|cheat ?sheet|roadmap|architecture|design system|known issues|release notes|change ?log|prompt|instructions|checklist|index|backlog)( v?\d+)*$|^(how to|guide)\b/;

/** A name that documentation goes by. A dated plan may be about a guide, and is still a plan. */
export function documentName({ path, isBundle }: Subject, kind: Kind): Clue | null {
  if (isBundle) return null;
  const words = wordsOf(path);
  const isLongLived = /^(\w+ )?(roadmap|backlog)\b/.test(words) && !isDated(path);
  if (!WELL_KNOWN.test(words) && !isLongLived && (kind === "plan" || !DOCUMENTATION.test(words))) return null;
  return { signal: "name", says: "reference", weight: STRONG, detail: "Its name is one that documentation goes by." };
}
