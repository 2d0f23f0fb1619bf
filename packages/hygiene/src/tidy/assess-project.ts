import {
  type Assessment,
  assessAll,
  findIndexes,
  type Surroundings,
  type Verdict,
  type VerdictEvidence,
} from "@squad/formats/internal";
import { byPath, isWithin } from "@squad/paths";
import type { OutlinedSpec } from "../outlines/outline-loader.ts";
import { followLink } from "../references/link-target.ts";
import { type LinkedTasks, linkTasks, type TaskLink } from "../references/linked-tasks.ts";
import { within } from "../scan/roots.ts";
import { loadSubjects, type OutlinedSubject } from "../subjects.ts";
import type { Survey } from "../survey.ts";
import { visitEach } from "../workspace.ts";
import { layoutOf } from "./layout.ts";

export interface AssessedSpec {
  /** A file, or a bundle's folder. */
  path: string;
  title: string;
  verdict: Verdict;
  /** The strongest reason comes first. */
  evidence: VerdictEvidence[];
}

export interface Judged extends OutlinedSubject, Assessment {}

/** Every file and bundle of the project, by path. All are judged whatever was named, so that naming changes no verdict. */
export async function judgeProject(survey: Survey, links: TaskLink[] | "none"): Promise<Judged[]> {
  const specs = await survey.outlines();
  const subjects = await loadSubjects(survey);
  const judge = assessAll(subjects, await surroundingsOf(survey, specs, await linkTasks(survey, links)));
  const judged: Judged[] = [];
  await visitEach(survey.workspace, "Judging specs", subjects, (subject) => {
    const { verdict, evidence } = judge(subject);
    judged.push({ path: subject.path, isBundle: subject.isBundle, specs: subject.specs, verdict, evidence });
  });
  return judged.sort(byPath);
}

/** A named file takes its bundle along. */
export function chosenBy(paths: string[]): (path: string) => boolean {
  const isUnder = within(paths);
  return (path) => paths.length === 0 || isUnder(path) || paths.some((named) => isWithin(path, named));
}

export function describeJudged(survey: Survey, { path, isBundle, specs, verdict, evidence }: Judged): AssessedSpec {
  const main = (isBundle && specs.find((spec) => /\/(spec|requirements|proposal)\.\w+$/i.test(spec.path))) || specs[0];
  return { path, title: main ? survey.titleOf(main) : path, verdict, evidence };
}

async function surroundingsOf(survey: Survey, specs: OutlinedSpec[], linked: LinkedTasks): Promise<Surroundings> {
  const repository = await survey.workspace.repository();
  const history = await survey.history();
  const linkedFrom = linksOfIndexes(survey, specs);
  const uncommitted = new Set(specs.filter(({ gitStatus }) => gitStatus !== "tracked").map(({ path }) => path));
  return {
    ...layoutOf(survey),
    commits: repository && !repository.shallow ? history : null,
    isInSpecFolder: within(survey.roots.standing),
    isUncommitted: (path) => uncommitted.has(path),
    exists: survey.exists,
    tasksOf: (path) =>
      linked.get(path)?.map(({ task, open, spec }) => ({ task, open, isFor: isFor(survey, spec, path) })) ?? [],
    linkedFrom: (path) => linkedFrom.get(path),
  };
}

function isFor({ bundles }: Survey, written: string | undefined, path: string): boolean {
  const named = written?.replace(/^\.\/|\/?(#.*)?$/g, "");
  return named === path || named === bundles.of(path);
}

function linksOfIndexes({ exists }: Survey, specs: OutlinedSpec[]): Map<string, string> {
  const indexes = new Set(findIndexes(specs.map(({ path }) => path)));
  return new Map(
    specs
      .filter(({ path }) => indexes.has(path))
      .flatMap(({ path, outline }) => outline.links.map(([target]) => [followLink(path, target, exists), path])),
  );
}
