import { foldersAbove, nameOf } from "@squad/paths";
import { type Clue, WEAK } from "../signal.ts";

const OPEN_STAGE = /^(active|current|wip|in[-_]progress|pending|todo|backlog|future|ideas|deferred|drafts?|upcoming)$/i;

/** People forget to move finished work out of such a folder, so it only raises the bar. */
export function stage(inside: string): Clue | null {
  const folder = foldersAbove(`${inside}/`).findLast((each) => OPEN_STAGE.test(nameOf(each)));
  return folder ? { signal: "stage", says: "live", weight: WEAK, detail: `It lies in ${folder}/.` } : null;
}
