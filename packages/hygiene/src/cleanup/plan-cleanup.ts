import { groupBy } from "@squad/formats/internal";
import * as v from "valibot";
import { loadWorks } from "../check/works.ts";
import { parseDuration } from "../duration.ts";
import { type SpecPlan, unapplied } from "../plan.ts";
import { compileGiven } from "../protection/given-globs.ts";
import { compileGlob } from "../protection/globs.ts";
import { loadKnown, withOwnSigns } from "../protection/load-known.ts";
import { PROTECTIONS, type Protection } from "../protection/reasons.ts";
import { type LinkedFolder, linkedFoldersOf } from "../references/emptied-folders.ts";
import { findReferences } from "../references/find-references.ts";
import { LinksSchema, linkTasks, type TaskLink } from "../references/linked-tasks.ts";
import type { Reference } from "../references/read-references.ts";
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

export interface CleanupPlan extends SpecPlan, StaleChoice {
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
  const protections = await loadKnown(survey, old, await linkTasks(survey, links));
  const known = old.length > 0 ? withOwnSigns(protections, await loadWorks(survey)) : protections;
  const targets = lifted.has("referenced") ? [] : [...known.specs.map((spec) => spec.path), ...known.bundles.keys()];
  const choose = (references: Reference[]): StaleChoice =>
    chooseStale(known, references, { now, olderThan, patterns, lifted });
  const references = await findReferences(survey, targets);
  const first = choose(references);
  const last = targets.length > 0 ? lastOfLinkedFolders(first, await linkedFoldersOf(survey, known)) : [];
  const choice = last.length > 0 ? choose([...references, ...last]) : first;

  const together = groupBy(choice.remove, (file) => file.bundle ?? file.path);
  const items = Array.from(together.keys(), (path) => removal(survey, path));
  const rows = Array.from(together.values(), (files) => files.map((file) => file.path));
  return {
    ...unapplied({ label: "spec cleanup", items, rows, redirects: [] }),
    cutoff: new Date(now - olderThan).toISOString(),
    ...choice,
  };
}

/** A link to a whole folder of specs keeps only its newest, and only if the folder would otherwise be empty. */
function lastOfLinkedFolders({ remove }: StaleChoice, folders: LinkedFolder[]): Reference[] {
  const going = new Set(remove.map(({ path }) => path));
  return folders
    .filter(({ specs }) => specs.every((path) => going.has(path)))
    .flatMap(({ from, specs: [newest = ""] }) =>
      from.map((each) => ({ from: each, to: newest, kind: "folder" as const })),
    );
}
