import { foldersAbove, nameOf } from "@squad/paths";
import { type Clue, STRONG } from "../signal.ts";

const OUT_OF_USE =
  "archive[ds]?|archival|old|legacy|deprecated|obsolete|outdated|historical|superseded|retired|backups?";
const FINISHED = "completed?|done|finished|implemented|shipped|resolved|closed|history";
const PAPERS =
  "docs?|documentation|md|markdown|files|notes|plans?|specs?|tasks|reports|summaries|fixes|features|work|sessions?|stories|phases|v?\\d[\\d.]*";
// `archived_docs_2025-03`, `old-plans`, `docs.backup`. `archive-service` is a program.
const SHELF = new RegExp(
  `^[._\\d-]*((${PAPERS})[-_. ])*(${OUT_OF_USE}|${FINISHED}|attic|graveyard|trash)([-_. ](${PAPERS}))*$`,
  "i",
);

/** People have many names for the folder where they put things away. What lies there is not moved a second time. */
export function shelved(inside: string): Clue | null {
  const folder = foldersAbove(`${inside}/`).find((each) => SHELF.test(nameOf(each)));
  return folder ? { signal: "put-away", says: "archived", weight: STRONG, detail: `It lies in ${folder}/.` } : null;
}
