import { groupBy } from "@squad/formats/internal";
import * as v from "valibot";
import { parseDuration } from "../duration.ts";
import { type Plan, unapplied } from "../plan.ts";
import { compileGiven } from "../protection/given-globs.ts";
import { compileGlob } from "../protection/globs.ts";
import { loadKnown } from "../protection/load-known.ts";
import { PROTECTIONS, type Protection } from "../protection/reasons.ts";
import { findReferences } from "../references/find-references.ts";
import { LinksSchema, linkTasks, type TaskLink } from "../references/linked-tasks.ts";
import { removal } from "../removal.ts";
import { TextList, validate } from "../settings.ts";
import type { Survey } from "../survey.ts";
import { chooseStale, type StaleChoice } from "./choose-stale.ts";

export interface CleanupOptions {
  /** A duration such as "30d", or milliseconds. */
  olderThan: string | number;
  /** The tasks that may protect specs. Required, so that no caller loses that protection by accident. */
  links: TaskLink[] | "none";
  /** Globs, on top of those that the specs were opened with. */
  protect?: string[] | undefined;
  /** Reasons that do not count this time. */
  unprotect?: Protection[] | undefined;
}

export interface CleanupPlan extends Plan, StaleChoice {
  /** What changed before this time is old. */
  cutoff: string;
}

const Options = v.object(
  {
    olderThan: v.union([v.string(), v.number()]),
    links: LinksSchema,
    protect: TextList,
    unprotect: v.optional(v.array(v.picklist(PROTECTIONS)), []),
  },
  'It is required, as in { olderThan: "30d", links: "none" }.',
);

export async function planCleanup(survey: Survey, options: CleanupOptions): Promise<CleanupPlan> {
  const { links, protect, unprotect, ...given } = validate(Options, options);
  const { now, workspace } = survey;
  const olderThan = parseDuration(given.olderThan);
  const patterns = [...workspace.settings.protect.map(compileGlob), ...compileGiven(survey, protect)];
  const lifted = new Set(unprotect);

  const changedAt = await survey.dates();
  const old = survey.specs.filter((spec) => now - changedAt(spec) > olderThan);
  const known = await loadKnown(survey, old, await linkTasks(survey, links));
  const targets = lifted.has("referenced") ? [] : [...known.specs.map((spec) => spec.path), ...known.bundles.keys()];
  const choice = chooseStale(known, await findReferences(survey, targets), { now, olderThan, patterns, lifted });

  const together = groupBy(choice.remove, (file) => file.bundle ?? file.path);
  const items = Array.from(together.keys(), (path) => removal(survey, path));
  const rows = Array.from(together.values(), (files) => files.map((file) => file.path));
  return {
    ...unapplied({ label: "spec cleanup", items, rows, redirects: [] }),
    cutoff: new Date(now - olderThan).toISOString(),
    ...choice,
  };
}
