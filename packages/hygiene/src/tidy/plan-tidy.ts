import { byPath } from "@squad/paths";
import * as v from "valibot";
import { archiveSteps, type Move } from "../archive/archive-steps.ts";
import { warnIfIgnored } from "../archive/plan-archive.ts";
import { parseDuration } from "../duration.ts";
import { sha256 } from "../files.ts";
import { compileGlob } from "../protection/globs.ts";
import { recall } from "../recall/recall.ts";
import { LinksSchema } from "../references/linked-tasks.ts";
import { namedPath } from "../scan/roots.ts";
import { TextList, validate } from "../settings.ts";
import { Survey } from "../survey.ts";
import type { Workspace } from "../workspace.ts";
import { type AssessedSpec, chosenBy, describeJudged, type Judged, judgeProject } from "./assess-project.ts";
import { type Actions, chooseActions } from "./choose-actions.ts";
import { findOrphans, type Orphan } from "./progress-files.ts";
import type { AssessOptions, TidyItem, TidyOptions, TidyPlan } from "./tidy-plan.ts";

const Scope = v.object({ paths: TextList, links: v.optional(LinksSchema, "none") });
const Options = v.object({
  ...Scope.entries,
  olderThan: v.optional(v.union([v.string(), v.number()]), "7d"),
  include: v.optional(v.array(v.literal("abandoned")), []),
  delete: v.optional(v.boolean(), false),
  except: TextList,
});

export type Wishes = v.InferOutput<typeof Options>;

/** A plan's `steps`. Rewriting every file that moves is most of the work, so that waits until the plan is applied. */
export interface TidySteps {
  wishes: Wishes;
  /** For each item that is to go, its path and a hash of what it holds. */
  contents: [string, string][];
}

export interface Decision {
  survey: Survey;
  items: TidyItem[];
  moves: Move[];
  orphans: Orphan[];
  /** The specs that have a `depends-on`. */
  dependent: string[];
  contentOf(path: string): string;
}

/** All that a decision starts from. */
interface Situation {
  survey: Survey;
  /** The paths to keep to, if any. */
  named: string[];
  olderThan: number;
  orphans: Orphan[];
}

type Preview = Pick<TidyPlan, "items" | "mend" | "mentions" | "planId"> & Pick<TidySteps, "contents">;

export async function assessSpecs(
  workspace: Workspace,
  options: AssessOptions,
  taken?: Survey,
): Promise<{ specs: AssessedSpec[] }> {
  const { paths, links } = validate(Scope, options);
  const named = namedPaths(workspace, paths);
  const survey = taken ?? (await surveyProject(workspace, false));
  const specs = await recall(survey, "assess", [named, links], async () => {
    const isChosen = chosenBy(named);
    const judged = await judgeProject(survey, links);
    return judged.filter(({ path }) => isChosen(path)).map((unit) => describeJudged(survey, unit));
  });
  return { specs };
}

export async function planTidy(workspace: Workspace, options: TidyOptions): Promise<TidyPlan> {
  const given = validate(Options, options);
  const wishes = { ...given, paths: given.paths.length > 0 ? given.paths : workspace.paths };
  const situation = await situationOf(workspace, wishes);
  const { survey, ...question } = situation;
  const { contents, ...plan } = await recall(survey, "tidy", [question, wishes], () => preview(situation, wishes));
  const steps: TidySteps = { wishes, contents };
  return { ...plan, applied: false, operation: null, failed: [], steps };
}

async function preview(situation: Situation, wishes: Wishes): Promise<Preview> {
  const excepted = new Set(wishes.except);
  const { survey, items, moves, dependent, contentOf } = await decide(situation, wishes, (path) => !excepted.has(path));
  await warnIfIgnored(
    survey,
    moves.filter(({ removes }) => !removes),
  );
  const isPointedAt = moves.some(({ incoming }) => incoming.length > 0) || (moves.length > 0 && dependent.length > 0);
  const { mend, mentions } = isPointedAt
    ? archiveSteps(survey, moves, dependent, { preview: true })
    : { mend: [], mentions: [] };
  const going = items.filter(isCarriedOut);
  const contents = going.map(({ path }): [string, string] => [path, contentOf(path)]);
  const actions = going.map(({ action, to, copyOf }) => to ?? copyOf ?? action);
  const planId = sha256(JSON.stringify([contents, actions, mend])).slice(0, 12);
  return { items, mend, mentions, planId, contents };
}

export async function situationOf(workspace: Workspace, wishes: Wishes): Promise<Situation> {
  const olderThan = /^0+[smhdw]?$/.test(String(wishes.olderThan)) ? 0 : parseDuration(wishes.olderThan);
  const named = namedPaths(workspace, wishes.paths);
  const survey = await surveyProject(workspace, true);
  return { survey, named, olderThan, orphans: findOrphans(survey, olderThan) };
}

/** What to do with each item. `mayGo` is asked only about those that could go. */
export async function decide(
  situation: Situation,
  wishes: Wishes,
  mayGo: (path: string, content: () => string) => boolean,
): Promise<Decision> {
  const { survey, named, olderThan } = situation;
  const isChosen = chosenBy(named);
  const contentOf = (path: string): string => survey.spec(path)?.sha256 ?? survey.world.fingerprint(path) ?? "";
  const isWanted = (path: string): boolean => isChosen(path) && mayGo(path, () => contentOf(path));
  const judged = await judgeProject(survey, wishes.links);
  const actions = await chooseActions(survey, judged, {
    isChosen: isWanted,
    verdicts: ["done", "report", ...wishes.include],
    olderThan,
    removes: wishes.delete,
  });
  const patterns = survey.workspace.settings.protect.map(compileGlob);
  const orphans = situation.orphans.filter(
    ({ item: { path } }) => isWanted(path) && !patterns.some((matches) => matches(path)),
  );
  const items = judged.filter(({ path }) => isChosen(path)).map((unit) => itemOf(survey, unit, actions));
  return {
    survey,
    items: [...items, ...orphans.map(({ item }) => item)].sort(byPath),
    moves: [...actions.moves.values()],
    orphans,
    dependent: (await survey.outlines()).filter(({ outline }) => outline.depends).map(({ path }) => path),
    contentOf,
  };
}

export function isCarriedOut({ action }: TidyItem): boolean {
  return action === "archive" || action === "remove";
}

function namedPaths({ root, paths: opened }: Workspace, paths: string[]): string[] {
  return (paths.length > 0 ? paths : opened).map((path) => namedPath(root, path));
}

function surveyProject(workspace: Workspace, copies: boolean): Promise<Survey> {
  return Survey.take({ ...workspace, paths: [""] }, { git: true, outlines: true, copies, everywhere: true });
}

function itemOf(survey: Survey, unit: Judged, { moves, spares, commands, holds }: Actions): TidyItem {
  const { path, title, verdict, evidence } = describeJudged(survey, unit);
  const item: TidyItem = { path, title, verdict, action: "keep", to: null, evidence };
  const move = moves.get(path);
  const spare = spares.get(path);
  const command = commands.get(path);
  const hold = holds.get(path);
  if (spare) item.evidence = [{ signal: "copy", detail: spare.detail }, ...evidence];
  if (hold) return { ...item, held: hold.detail, evidence: [...new Set([...item.evidence, hold])] };
  if (command) return { ...item, action: "own-tool", command };
  if (!move) return item;
  item.action = move.removes ? "remove" : "archive";
  if (!move.removes) item.to = move.to;
  else if (spare) item.copyOf = spare.keeper;
  return item;
}
