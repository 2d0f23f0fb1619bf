import { isRecord } from "@squad/formats/internal";
import type { GitStatus } from "@squad/registry";
import type { PathTest } from "./globs.ts";

/** Why a spec stays, in the order that they are tried. */
export const PROTECTIONS = [
  "pattern",
  "linked",
  "readme",
  "template",
  "archived",
  "record",
  "unfinished",
  "referenced",
  "bundle",
] as const;

export type Protection = (typeof PROTECTIONS)[number];

/** All that a plan knows of a file: a spec, or anything else in a bundle. */
export interface KnownFile {
  path: string;
  bundle: string | null;
  changedAt: number;
  gitStatus: GitStatus;
}

export interface KnownSpec extends KnownFile {
  linkedTasks: string[];
  archived: boolean;
  /** Its front matter says `keep: true`. */
  keep: boolean;
  /** Its bundle's task list has work left. */
  unfinished: boolean;
}

export interface KnownBundle {
  specs: KnownSpec[];
  others: KnownFile[];
  /** It holds what no plan may remove: a spec that was not scanned, another repository, dependencies. */
  pinned: boolean;
}

export interface ProtectionRules {
  patterns: PathTest[];
  lifted: ReadonlySet<Protection>;
}

const README = /(^|\/)readme\.(md|markdown)$/i;
const TEMPLATE = /(^|\/)(_?templates|_template)\/|(^|[/._-])template\.(md|markdown)$/i;
// The capitals tell `TEMPLATE-story.md` from `template-engine.md`.
const LEADING_TEMPLATE = /(^|\/)TEMPLATE[-_][a-z][^/]*$/;

const OWN_REASONS: Partial<Record<Protection, (spec: KnownSpec, rules: ProtectionRules) => boolean>> = {
  pattern: matchesPattern,
  linked: (spec) => spec.linkedTasks.length > 0,
  readme: (spec) => README.test(spec.path),
  template: (spec) => isTemplate(spec.path),
  archived: (spec) => spec.archived,
  record: (spec) => spec.keep || isRecord(spec.path),
  unfinished: (spec) => spec.unfinished,
};

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path) || LEADING_TEMPLATE.test(path);
}

/** Whether a spec is there to be used, rather than a piece of work that can be finished. */
export function isStanding(path: string): boolean {
  return README.test(path) || isTemplate(path) || isRecord(path);
}

/** The first reason for which a spec stays whatever happens to the others. */
export function ownProtection(spec: KnownSpec, rules: ProtectionRules): Protection | null {
  return PROTECTIONS.find((reason) => !rules.lifted.has(reason) && OWN_REASONS[reason]?.(spec, rules)) ?? null;
}

export function matchesPattern({ path, bundle }: KnownFile, { patterns, lifted }: ProtectionRules): boolean {
  return !lifted.has("pattern") && patterns.some((matches) => matches(path) || (bundle !== null && matches(bundle)));
}
