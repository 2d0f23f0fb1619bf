import type { History } from "../history/file-history.ts";
import type { Survey } from "../survey.ts";
import type { Work } from "./works.ts";

export type Severity = "error" | "warning" | "note";

/** What a rule says of itself. */
export interface RuleDescription<Name extends string = string> {
  name: Name;
  /** What it finds, in one sentence. */
  meaning: string;
  /** Unless the project sets another. */
  severity: Severity;
  /** What to do about a finding. */
  advice: string;
}

export interface Rule<Name extends string> extends RuleDescription<Name> {
  find(evidence: Evidence): Promise<Problem[]>;
}

export interface Problem {
  path: string;
  line: number;
  message: string;
  /** The command that puts it right, if there is one. */
  fix?: string | null;
  /** Other paths that it comes from. A change to one of them makes it this branch's problem. */
  related: string[];
  /** Within a rule, the heavier comes first. */
  weight: number;
}

export interface Evidence {
  survey: Survey;
  works: Work[];
  /** The works that declare files, and are neither finished nor put away. */
  declaring: Work[];
  /** The history of the specs and of the files that these declare. */
  history(): Promise<History>;
}

/** "a, b and 3 more". */
export function someOf(paths: string[], shown = 2): string {
  const more = paths.length - shown;
  return more > 0 ? `${paths.slice(0, shown).join(", ")} and ${more} more` : paths.join(" and ");
}
