import { isReadme, isRecord, isTemplate } from "@squad/formats/internal";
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
  /** It is plainly there to be used, by its status, its title or its tool's layout. */
  standing: boolean;
  /** Its bundle's task list has work left, or it says that it is under way. */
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

const OWN_REASONS: Partial<Record<Protection, (spec: KnownSpec, rules: ProtectionRules) => boolean>> = {
  pattern: matchesPattern,
  linked: (spec) => spec.linkedTasks.length > 0,
  readme: (spec) => isReadme(spec.path),
  template: (spec) => isTemplate(spec.path),
  archived: (spec) => spec.archived,
  record: (spec) => spec.keep || spec.standing || isRecord(spec.path),
  unfinished: (spec) => spec.unfinished,
};

/** The first reason for which a spec stays whatever happens to the others. */
export function ownProtection(spec: KnownSpec, rules: ProtectionRules): Protection | null {
  return PROTECTIONS.find((reason) => !rules.lifted.has(reason) && OWN_REASONS[reason]?.(spec, rules)) ?? null;
}

export function matchesPattern({ path, bundle }: KnownFile, { patterns, lifted }: ProtectionRules): boolean {
  return !lifted.has("pattern") && patterns.some((matches) => matches(path) || (bundle !== null && matches(bundle)));
}
