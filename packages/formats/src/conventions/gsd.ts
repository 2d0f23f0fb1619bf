import { folderOf, nameOf } from "@squad/paths";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import type { Convention, ProjectFiles, ToolSign } from "./convention.ts";
import { readPhase } from "./gsd-roadmap.ts";
import { parsedOnce } from "./parsed-once.ts";

const IN_PLANNING = /(^|\/)\.planning\//i;
const PIECE = /^((?:.*\/)?\.planning)\/(phases|quick)\/([^/]+)$/i;
const AUDIT = /^((?:.*\/)?\.planning)\/(v[\d.]+)-MILESTONE-AUDIT\.md$/;
const COMPLETE = "/gsd:complete-milestone";
const PLAN = /(^|-)PLAN\.md$/i;
const SUMMARY = /SUMMARY\.md$/i;
const MILESTONE = /\b(v\d+(?:\.\d+)*)\b[^\n]{0,100}?\bphases? (\d+)(?:\.\d+)?(?: ?[-–] ?(\d+))?/gi;

const milestones = parsedOnce((text) => Array.from(text.matchAll(MILESTONE)));
const currentMilestone = parsedOnce((text) => /milestone\W{0,6}(v\d+(?:\.\d+)*)/i.exec(text)?.[1]);

/** Get Shit Done. */
export const gsd: Convention = {
  name: "GSD",
  bundles: /(^|\/)\.planning\/(milestones\/v[\d.]+-)?(phases|quick)\/[^/]+$/i,
  work: /(^|\/)\.planning\/(phases|quick|debug|todos)\//i,
  records:
    /(^|\/)\.planning\/((project|roadmap|requirements|state|milestones|retrospective)\.md$|codebase\/|debug\/knowledge-base\.md$|research\/(summary|stack|features|architecture|pitfalls)\.md$)/i,
  reports: AUDIT,
  putAway: /(^|\/)\.planning\/(milestones|debug\/resolved)\//i,
  // GSD takes a phase that its roadmap describes, and that has no folder, for the next one to plan.
  commandFor(path, files): string | null {
    if (!IN_PLANNING.test(path)) return null;
    const [, home, version] = AUDIT.exec(path) ?? [];
    // The command reads the audit, and then moves it.
    if (version) return files.list(`${home}/milestones`).includes(`${version}-ROADMAP.md`) ? null : COMPLETE;
    const [, top = "", kind, name = ""] = PIECE.exec(path) ?? [];
    const phase = kind === "phases" ? readPhase(name, top, files) : null;
    return phase?.isDescribed && !phase.shippedIn && files.list(path).length > 0 ? COMPLETE : null;
  },
  archive(path, files): string | null {
    if (!IN_PLANNING.test(path)) return null;
    if (AUDIT.test(path)) return `${folderOf(path)}/milestones/${nameOf(path)}`;
    const [, top = "", kind, name] = PIECE.exec(path) ?? [];
    if (name) return `${top}/milestones/${milestoneOf(kind === "phases" ? name : "", top, files)}-${kind}/${name}`;
    return /(^|\/)\.planning\/debug\/[^/]+$/i.test(path) ? `${folderOf(path)}/resolved/${nameOf(path)}` : null;
  },
  sign(path, files): ToolSign | null {
    if (!IN_PLANNING.test(path)) return null;
    if (PLAN.test(nameOf(path))) return signOfPlans([nameOf(path)], files.list(folderOf(path)));
    const [, top = "", kind, name] = PIECE.exec(path) ?? [];
    if (!name) return null;
    const names = files.list(path);
    const plans = names.filter((each) => PLAN.test(each));
    if (kind === "quick" && plans.length === 0 && names.some((each) => SUMMARY.test(each)))
      return { done: true, detail: "It has its summary." };
    const own = failedVerification(path, names, files) ?? signOfPlans(plans, names);
    const isTicked = kind === "phases" && readPhase(name, top, files).isTicked;
    // A phase that was built by hand has no summaries at all.
    return isTicked && !names.some((each) => SUMMARY.test(each))
      ? { done: true, detail: "ROADMAP.md has this phase ticked." }
      : (own ?? (isTicked === false && kind === "phases" ? { done: false, detail: "It is not planned yet." } : null));
  },
};

/** GSD looks for a phase that has gone in the folders that are named by a version. */
function milestoneOf(name: string, top: string, files: ProjectFiles): string {
  const phase = Number.parseInt(name, 10);
  const listed = milestones(files, `${top}/ROADMAP.md`)?.find(
    ([, , first, last = first]) => Number(first) <= phase && phase <= Number(last),
  );
  return readPhase(name, top, files).shippedIn ?? listed?.[1] ?? currentMilestone(files, `${top}/STATE.md`) ?? "v1.0";
}

/** Whether one of a folder's names is the plan's summary. Agents often put the phase's name into it: `02-login-01-SUMMARY.md`. */
export function hasSummary(plan: string, names: string[]): boolean {
  const keyOf = (name: string): string => {
    const stem = name.toLowerCase().replace(/-?(plan|summary)\.md$/, "");
    const numbers = /^(\d[\d.]*)-(\d+[a-z]?)(?:-|$)/.exec(stem) ?? /^(\d[\d.]*)-.*-(\d+)$/.exec(stem);
    return numbers ? `${numbers[1]}-${numbers[2]}` : stem;
  };
  const own = keyOf(plan);
  const isAlone = names.filter((name) => PLAN.test(name) && keyOf(name) === own).length < 2;
  const exact = plan.toLowerCase().replace(/plan\.md$/, "summary.md");
  return names.some(
    (name) => name.toLowerCase() === exact || (isAlone && /summary\.md$/i.test(name) && keyOf(name) === own),
  );
}

function signOfPlans(plans: string[], names: string[]): ToolSign | null {
  if (plans.length === 0) return null;
  const waiting = plans.find((plan) => !hasSummary(plan, names));
  return waiting
    ? { done: false, detail: `${waiting} has no summary.` }
    : {
        done: true,
        detail: plans.length > 1 ? `Each of its ${plans.length} plans has a summary.` : "Its plan has a summary.",
      };
}

function failedVerification(phase: string, names: string[], files: ProjectFiles): ToolSign | null {
  for (const name of names.filter((each) => /VERIFICATION\.md$/i.test(each))) {
    const status = textOf(readFrontMatter(files.read(`${phase}/${name}`) ?? "").frontMatter, "status") ?? "";
    if (/^(gaps_found|human_needed)$/i.test(status)) return { done: false, detail: `${name} says "${status}".` };
  }
  return null;
}
