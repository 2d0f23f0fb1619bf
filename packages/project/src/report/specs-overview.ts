import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import {
  type AssessedSpec,
  type CleanupPlan,
  describeRules,
  type Finding,
  type SpecRow,
  type SpecVolatility,
  type Staleness,
} from "@squad/hygiene";
import { folderOf, foldersAbove, projectPath } from "@squad/paths";
import type { ProjectSpecs } from "../spec/part.ts";
import { type CopyGroup, groupCopies } from "./copy-groups.ts";
import { addDiffs } from "./diffs.ts";

const DAY = 86_400_000;
const MOST_KEEPERS = 10;

export interface SpecFacts
  extends Pick<SpecRow, "path" | "title" | "gitStatus" | "lifecycle" | "linkedTasks" | "bundle"> {
  /** Of this file, whatever else is in its bundle. */
  ageDays: number;
  changes: number;
  volatility: SpecVolatility["level"];
}

export interface CleanupOverview extends Pick<CleanupPlan, "remove" | "protectors"> {
  /** `by` names the files or tasks that keep it, if any do. */
  protected: (CleanupPlan["protected"][number] & { by: string[] })[];
}

export interface SpecsOverview {
  /** The paths that were asked for, from the project root. Empty for the project's own folders. */
  paths: string[];
  /** The newest first. */
  rows: SpecFacts[];
  /** On the rows, and on their bundles. */
  verdicts: Omit<AssessedSpec, "title">[];
  ages: Record<keyof Staleness["buckets"], number>;
  threshold: number;
  copies: CopyGroup[];
  findings: Finding[];
  /** What each rule finds. */
  meanings: Record<string, string>;
  olderThan: string;
  /** Null if the tasks that could protect specs cannot be read. */
  cleanup: CleanupOverview | null;
}

export async function overviewOfSpecs(
  specs: ProjectSpecs,
  { root, paths, olderThan, knowsTasks }: { root: string; paths: string[]; olderThan: string; knowsTasks: boolean },
): Promise<SpecsOverview> {
  const fix = await specs.previewDuplicateFix();
  const copies = groupCopies(fix);
  addDiffs(root, copies);
  const rows = await specFacts(specs);
  const aged = (after: number, upTo: number): number =>
    rows.filter(({ ageDays }) => ageDays > after && ageDays <= upTo).length;
  return {
    paths: paths.map((path) => projectPath(root, realpathSync(resolve(root, path))) || "."),
    rows,
    verdicts: await verdictsOn(specs, rows),
    ages: { fresh: aged(-1, 7), aging: aged(7, 30), stale: aged(30, 90), ancient: aged(90, Number.POSITIVE_INFINITY) },
    threshold: fix.threshold,
    copies,
    findings: (await specs.check()).findings,
    meanings: Object.fromEntries(describeRules().map(({ name, meaning }) => [name, meaning])),
    olderThan,
    cleanup: knowsTasks ? await plannedCleanup(specs, olderThan, rows) : null,
  };
}

async function specFacts(specs: ProjectSpecs): Promise<SpecFacts[]> {
  const levels = new Map((await specs.volatility()).specs.map((spec) => [spec.path, spec]));
  const listed = (await specs.list()).specs;
  const now = Date.now();
  return listed
    .map(({ path, title, gitStatus, lifecycle, linkedTasks, bundle, changedAt }) => {
      const { changes = 0, level: volatility = "stable" } = levels.get(path) ?? {};
      const ageDays = Math.max(0, Math.floor((now - Date.parse(changedAt)) / DAY));
      return { path, title, gitStatus, lifecycle, linkedTasks, bundle, ageDays, changes, volatility };
    })
    .sort((a, b) => a.ageDays - b.ageDays);
}

async function verdictsOn(specs: ProjectSpecs, rows: SpecFacts[]): Promise<SpecsOverview["verdicts"]> {
  const files = new Set(rows.map(({ path }) => path));
  const folders = new Set(
    [...new Set(rows.map(({ path }) => folderOf(path)))].flatMap((each) => foldersAbove(`${each}/`)),
  );
  return (await specs.assess()).specs
    .filter(({ path }) => files.has(path) || folders.has(path))
    .map(({ path, verdict, evidence }) => ({ path, verdict, evidence }));
}

async function plannedCleanup(specs: ProjectSpecs, olderThan: string, rows: SpecFacts[]): Promise<CleanupOverview> {
  const plan = await specs.planCleanup({ olderThan });
  return { remove: plan.remove, protected: withKeepers(plan, rows), protectors: plan.protectors };
}

function withKeepers(plan: CleanupPlan, rows: SpecFacts[]): CleanupOverview["protected"] {
  if (plan.protected.length === 0) return [];
  const bundles = new Map(rows.map(({ path, bundle }) => [path, bundle]));
  const followers = new Set(plan.protected.flatMap(({ path, reason }) => (reason === "bundle" ? path : [])));
  // The files of each bundle that stay for a reason of their own.
  const anchors = new Map<string | null | undefined, string[]>();
  for (const { path, bundle } of rows) {
    const known = anchors.get(bundle) ?? [];
    if (bundle && !followers.has(path) && known.length < MOST_KEEPERS) anchors.set(bundle, [...known, path]);
  }
  return plan.protected.map(({ path, reason, by }) => {
    return { path, reason, by: (reason === "bundle" ? anchors.get(bundles.get(path)) : by) ?? [] };
  });
}
