import { decode } from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import type { GitStatus } from "@squad/registry";
import * as v from "valibot";
import { cached } from "../cache.ts";
import { readScanned, sha256 } from "../files.ts";
import { type SpecPlan, unapplied } from "../plan.ts";
import { recall } from "../recall/recall.ts";
import { LinksSchema, type TaskLink } from "../references/linked-tasks.ts";
import { checkThreshold, TextList, validate } from "../settings.ts";
import { type Duplicates, describeCopies } from "../similarity/find-copies.ts";
import type { Survey } from "../survey.ts";
import { chooseCopies } from "./choose-copies.ts";
import type { Match, SkippedPair } from "./copy-facts.ts";
import { copyRules } from "./copy-rules.ts";
import { fixSteps } from "./fix-steps.ts";
import { loadCopyFacts } from "./load-copy-facts.ts";
import { suggestPrefer } from "./suggest-prefer.ts";

export interface DuplicateFixOptions {
  threshold?: number | undefined;
  /** Globs that rank above `keepOrder`, best first. */
  prefer?: string[] | undefined;
  /** Globs, on top of those that the specs were opened with. */
  protect?: string[] | undefined;
  /** Only for `linkedTasks`: a task does not keep a copy, it follows the copy's keeper. */
  links?: TaskLink[] | "none" | undefined;
}

export interface SpareCopy {
  path: string;
  keep: string;
  similarity: number;
  /** How many of its lines the keeper does not have. */
  uniqueLines: number;
  linkedTasks: string[];
  /** Git could bring back only a file that is `tracked`. */
  gitStatus: GitStatus;
}

export interface DuplicateFixPlan extends SpecPlan, Duplicates {
  remove: SpareCopy[];
  skipped: SkippedPair[];
  /** The files whose links are pointed at keepers. */
  mend: { path: string }[];
  /** Globs to add to `prefer`, which would settle most of the pairs skipped as `unknown-directory`. */
  suggestedPrefer: string[];
}

export interface DuplicateFixPreview extends Duplicates {
  remove: Pick<SpareCopy, "path" | "keep">[];
  skipped: SkippedPair[];
}

const Options = v.object({
  threshold: v.optional(v.number()),
  prefer: TextList,
  protect: TextList,
  links: v.optional(LinksSchema, "none"),
});

export async function planDuplicateFix(survey: Survey, options: DuplicateFixOptions): Promise<DuplicateFixPlan> {
  const { prefer, protect, links, threshold = survey.workspace.settings.threshold } = validate(Options, options);
  const rules = copyRules(survey, prefer, protect);
  const copies = await survey.copies(checkThreshold(threshold));
  const facts = await loadCopyFacts(survey, copies, links, rules);
  const choice = chooseCopies(facts, rules);
  const uniqueLines = await loadUniqueLines(survey, choice.matches);
  const remove: SpareCopy[] = [
    ...choice.matches.map((match, index) => ({
      path: match.copy.path,
      keep: match.keeper.path,
      similarity: match.similarity,
      uniqueLines: uniqueLines[index] ?? 0,
      linkedTasks: match.copy.linkedTasks,
      gitStatus: match.copy.gitStatus,
    })),
    ...choice.twins.map(({ copy: { path, gitStatus }, keep }) => ({
      path,
      keep,
      similarity: 1,
      uniqueLines: 0,
      linkedTasks: [],
      gitStatus,
    })),
  ].sort(byPath);
  warnIfKeepersAreIgnored(survey, choice.matches);
  const steps = fixSteps(survey, remove, facts);
  return {
    ...unapplied(steps),
    ...describeCopies(copies, threshold),
    remove,
    skipped: choice.skipped,
    mend: steps.items
      .flatMap(({ changes }) => changes.flatMap(({ kind, path }) => (kind === "write" ? { path } : [])))
      .sort(byPath),
    suggestedPrefer: suggestPrefer(choice.skipped, facts, rules),
  };
}

/** What a fix with no options would do, without the work of saying how. */
export function previewDuplicateFix(survey: Survey): Promise<DuplicateFixPreview> {
  return recall(survey, "fix", null, async () => {
    const { threshold } = survey.workspace.settings;
    const rules = copyRules(survey);
    const copies = await survey.copies(threshold);
    const { matches, twins, skipped } = chooseCopies(await loadCopyFacts(survey, copies, "none", rules), rules);
    warnIfKeepersAreIgnored(survey, matches);
    const remove = [
      ...matches.map(({ copy, keeper }) => ({ path: copy.path, keep: keeper.path })),
      ...twins.map(({ copy, keep }) => ({ path: copy.path, keep })),
    ];
    return { ...describeCopies(copies, threshold), remove, skipped };
  });
}

/** The next commit would take the text away from everyone else. */
function warnIfKeepersAreIgnored({ workspace }: Survey, matches: Match[]): void {
  for (const { copy, keeper } of matches) {
    if (keeper.gitStatus !== "ignored" || !["tracked", "modified"].includes(copy.gitStatus)) continue;
    workspace.warn(`Git ignores ${keeper.path}, which replaces ${copy.path}. Keep it in git with "git add --force".`);
  }
}

async function loadUniqueLines(survey: Survey, matches: Match[]): Promise<number[]> {
  if (matches.every(({ identical }) => identical)) return [];
  const texts = matches.map(({ copy, keeper }) => [copy, keeper].map(({ path }) => survey.spec(path)?.sha256));
  return cached(survey.workspace.store, "unique-lines-1", sha256(texts.join()), async () =>
    matches.map((match) => countUniqueLines(survey, match)),
  );
}

function countUniqueLines(survey: Survey, { copy, keeper, identical }: Match): number {
  if (identical) return 0;
  const linesOf = (path: string): string[] =>
    decode(readScanned(survey.workspace.root, survey.spec(path) ?? { path, sha256: "" }))
      .split(/[\r\n]+/)
      .map((line) => line.trim());
  const kept = new Set(linesOf(keeper.path));
  return linesOf(copy.path).filter((line) => line && !kept.has(line)).length;
}
