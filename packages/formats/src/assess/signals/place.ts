import { foldersAbove, inFolder, nameOf } from "@squad/paths";
import { type Clue, STRONG, type Subject } from "../signal.ts";
import type { Surroundings } from "../surroundings.ts";

const PLACES: [RegExp, string][] = [
  [
    /^(_*(fixtures?|snapshots?|mocks?)_*|[\w.]+[-_]fixtures|test[-_]?(data|files|cases|resources)|__tests__|tests?|e2e|golden|evals?|corpus)$/i,
    "is test data",
  ],
  [/^(examples?|samples?|demos?|starters?|[\w.]+[-_]templates?|scaffolds?)$/i, "is an example"],
  [/^(vendor(ed)?|third[-_]?party|external|deps|pods|site-packages)$/i, "belongs to another project"],
  [
    /^(blog|_?posts|content|pages|public|static|assets|wiki|i18n|locales|versioned_docs|\.changeset|changelogs?(\.d)?|release[-_]notes|releases)$/i,
    "is published",
  ],
  [
    /^(skills|commands|agents|prompts|rules|workflows|instructions|chatmodes|personas|memory(-bank)?|memories|issue_template|pull_request_template|\.clinerules|\.squad|\.ai-team)$/i,
    "is read by agents or tools",
  ],
  [
    /^(guides?|tutorials?|how-?tos?|runbooks?|playbooks?|references?|standards|policies|post-?mortems?|incidents|lessons|knowledge(-base)?)$/i,
    "is documentation",
  ],
];

const CLUE = { signal: "place", says: "reference", weight: STRONG } as const;

/** A folder where files are used, by a program or a reader. Their names and their boxes then mean nothing. */
export function place(inside: string, { exists }: Surroundings): Clue | null {
  for (const folder of inside ? foldersAbove(`${inside}/`) : []) {
    const [, use] = PLACES.find(([pattern]) => pattern.test(nameOf(folder))) ?? [];
    if (use) return { ...CLUE, detail: `What lies in ${folder}/ ${use}.` };
    if (exists(inFolder(folder, "SKILL.md"))) return { ...CLUE, detail: `It is part of the skill in ${folder}/.` };
  }
  return null;
}

export function loaded({ specs }: Subject): Clue | null {
  const isLoaded = specs.some(({ outline }) => outline.loaded);
  return isLoaded ? { ...CLUE, detail: "Its front matter is that of a site's page or a prompt." } : null;
}
