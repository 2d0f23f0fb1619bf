import {
  asksToBeKept,
  countOpenBoxes,
  decode,
  hasSpecName,
  isArchived,
  isTaskList,
  ownArchiveCommand,
  readFrontMatter,
} from "@squad/formats/internal";
import { byPath } from "@squad/paths";
import type { SpecRecord } from "@squad/registry";
import type { Work } from "../check/works.ts";
import { readScanned } from "../files.ts";
import type { LinkedTasks } from "../references/linked-tasks.ts";
import { within } from "../scan/roots.ts";
import { gitStatusOf } from "../scan/scan.ts";
import type { Survey } from "../survey.ts";
import { visitEach } from "../workspace.ts";
import type { KnownBundle, KnownSpec } from "./reasons.ts";

export interface Known {
  specs: KnownSpec[];
  bundles: Map<string, KnownBundle>;
}

/** What protects each of `chosen`, and each spec that shares a bundle with one. */
export async function loadKnown(survey: Survey, chosen: SpecRecord[], linked: LinkedTasks): Promise<Known> {
  if (chosen.length === 0) return { specs: [], bundles: new Map() };
  const { workspace, bundles, statuses } = survey;
  const changedAt = await survey.dates();
  const isScanned = within(survey.roots.scanned);
  const textOf = (spec: SpecRecord): string => decode(readScanned(workspace.root, spec));
  const outlines = await survey.outlinesIfLoaded();
  const describe = (spec: SpecRecord, bundle: string | null, unfinished: boolean): KnownSpec => ({
    path: spec.path,
    bundle,
    changedAt: changedAt(spec),
    gitStatus: spec.gitStatus,
    linkedTasks: linked.get(spec.path)?.map((link) => link.task) ?? [],
    archived: spec.lifecycle === "completed",
    keep: outlines?.get(spec.path)?.keep ?? asksToBeKept(readFrontMatter(textOf(spec)).frontMatter),
    unfinished,
    standing: false,
  });
  const describeBundle = (bundle: string): KnownBundle => {
    const specs = (bundles.specs.get(bundle) ?? []).flatMap((path) => survey.spec(path) ?? []);
    const others = survey.world.filesOf(bundle).filter(({ path }) => !survey.spec(path));
    const unfinished =
      !isArchived(bundle) && specs.some((spec) => isTaskList(spec.path) && countOpenBoxes(textOf(spec)) > 0);
    return {
      specs: specs.map((spec) => describe(spec, bundle, unfinished)),
      others: others.map((file) => ({
        path: file.path,
        bundle,
        changedAt: changedAt(file),
        gitStatus: gitStatusOf(file.path, statuses),
      })),
      pinned: !isScanned(bundle) || others.some(({ path, foreign }) => foreign || hasSpecName(path)),
    };
  };

  const known: Known = { specs: [], bundles: new Map() };
  await visitEach(workspace, "Reading protections", chosen, (spec) => {
    const folder = bundles.of(spec.path);
    if (folder === null) known.specs.push(describe(spec, null, false));
    else if (!known.bundles.has(folder)) known.bundles.set(folder, describeBundle(folder));
  });
  known.specs = [...known.specs, ...[...known.bundles.values()].flatMap(({ specs }) => specs)].sort(byPath);
  return known;
}

/** Adds what each spec says of itself. That protects it from a cleanup, and does not make a copy of it less spare. */
export function withOwnSigns(known: Known, works: Work[]): Known {
  const byPath = new Map(works.map((work) => [work.path, work]));
  const judged = (spec: KnownSpec): KnownSpec => {
    const own = byPath.get(spec.bundle ?? spec.path)?.own;
    // Squad's own archive is safe by its dates, and a tool's archive is that tool's record.
    const isInToolsArchive = isArchived(spec.path) && ownArchiveCommand(spec.path) !== null;
    return {
      ...spec,
      unfinished: spec.unfinished || (own?.underWay === true && own.verdict !== "archived"),
      standing: isInToolsArchive || own?.verdict === "reference",
    };
  };
  return {
    specs: known.specs.map(judged),
    bundles: new Map(
      Array.from(known.bundles, ([folder, bundle]) => [folder, { ...bundle, specs: bundle.specs.map(judged) }]),
    ),
  };
}
