import { byPath } from "@squad/paths";
import * as v from "valibot";
import { archiveSteps } from "../archive/archive-steps.ts";
import { warnIfIgnored } from "../archive/plan-archive.ts";
import { parseDuration } from "../duration.ts";
import { unapplied } from "../plan.ts";
import { compileGlob } from "../protection/globs.ts";
import { LinksSchema } from "../references/linked-tasks.ts";
import { namedPath } from "../scan/roots.ts";
import { TextList, validate } from "../settings.ts";
import { Survey } from "../survey.ts";
import type { Workspace } from "../workspace.ts";
import { type AssessedSpec, chosenBy, describeJudged, judgeProject } from "./assess-project.ts";
import { type Actions, chooseActions } from "./choose-actions.ts";
import { findOrphans } from "./progress-files.ts";
import type { AssessOptions, TidyItem, TidyOptions, TidyPlan } from "./tidy-plan.ts";

const Scope = v.object({ paths: TextList, links: v.optional(LinksSchema, "none") });
const Options = v.object({
  ...Scope.entries,
  olderThan: v.optional(v.union([v.string(), v.number()]), "7d"),
  include: v.optional(v.array(v.literal("abandoned")), []),
  delete: v.optional(v.boolean(), false),
  except: TextList,
});

export async function assessSpecs(workspace: Workspace, options: AssessOptions): Promise<{ specs: AssessedSpec[] }> {
  const { paths, links } = validate(Scope, options);
  const { survey, isChosen } = await surveyProject(workspace, paths, false);
  const judged = await judgeProject(survey, links);
  return { specs: judged.filter(({ path }) => isChosen(path)).map((unit) => describeJudged(survey, unit)) };
}

export async function planTidy(workspace: Workspace, options: TidyOptions): Promise<TidyPlan> {
  const given = validate(Options, options);
  const olderThan = parseDuration(given.olderThan);
  const { survey, isChosen } = await surveyProject(workspace, given.paths, true);
  const excepted = new Set(given.except);
  const isWanted = (path: string): boolean => isChosen(path) && !excepted.has(path);
  const judged = await judgeProject(survey, given.links);
  const actions = await chooseActions(survey, judged, {
    isChosen: isWanted,
    verdicts: ["done", "report", ...given.include],
    olderThan,
    removes: given.delete,
  });
  const moves = [...actions.moves.values()];
  await warnIfIgnored(
    survey,
    moves.filter(({ removes }) => !removes),
  );
  const dependent = judged.flatMap(({ specs }) => specs.flatMap(({ path, outline }) => (outline.depends ? path : [])));
  const { steps, mend, mentions } = archiveSteps(survey, moves, moves.length > 0 ? dependent : []);

  const patterns = workspace.settings.protect.map(compileGlob);
  const orphans = findOrphans(survey, olderThan).filter(
    ({ item: { path } }) => isWanted(path) && !patterns.some((matches) => matches(path)),
  );
  const items = judged
    .filter(({ path }) => isChosen(path))
    .map((unit) => withAction(describeJudged(survey, unit), actions));
  return {
    items: [...items, ...orphans.map(({ item }) => item)].sort(byPath),
    mend,
    mentions,
    ...unapplied({
      label: "tidy",
      items: [...steps.items, ...orphans.map(({ changes }) => ({ changes }))],
      rows: [...steps.rows, ...orphans.map(({ item }) => [item.path])],
      redirects: steps.redirects,
    }),
  };
}

async function surveyProject(
  workspace: Workspace,
  paths: string[],
  copies: boolean,
): Promise<{ survey: Survey; isChosen(path: string): boolean }> {
  const named = (paths.length > 0 ? paths : workspace.paths).map((path) => namedPath(workspace.root, path));
  const survey = await Survey.take(
    { ...workspace, paths: [""] },
    { git: true, outlines: true, copies, everywhere: true },
  );
  return { survey, isChosen: chosenBy(named) };
}

function withAction(spec: AssessedSpec, { moves, spares, commands, holds }: Actions): TidyItem {
  const { path, title, verdict } = spec;
  const [move, spare, command, hold] = [moves.get(path), spares.get(path), commands.get(path), holds.get(path)];
  const evidence = spare ? [{ signal: "copy", detail: spare.detail }, ...spec.evidence] : spec.evidence;
  const item: TidyItem = { path, title, verdict, action: "keep", to: null, evidence };
  if (hold) return { ...item, held: hold.detail, evidence: [...new Set([...evidence, hold])] };
  if (command) return { ...item, action: "own-tool", command };
  if (!move) return item;
  return move.removes
    ? { ...item, action: "remove", ...(spare && { copyOf: spare.keeper }) }
    : { ...item, action: "archive", to: move.to };
}
