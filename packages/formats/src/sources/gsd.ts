import { posix } from "node:path";
import { folderOf, inFolder, nameOf } from "@squad/paths";
import { groupBy, memoize } from "../collections.ts";
import { hasSummary } from "../conventions/gsd.ts";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import { byNumbers, listOf } from "./field-marks.ts";
import { isClosedFile } from "./finished.ts";
import {
  lineOf,
  type Mark,
  type ReadFile,
  type Reading,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";

const PLAN = /(^|-)PLAN\.md$/i;
const PLAN_ID = /^(?:[A-Z]+-)?(\d+[a-z]?(?:\.\d+)*)[-.](\d+[a-z]?)(?![a-z\d])/i;

/** GSD's `02-03-PLAN.md`. A `02-03-SUMMARY.md` beside it says that it is done. */
export const gsd: TaskSource = {
  matches: (path, read) =>
    PLAN.test(nameOf(path)) &&
    (/(^|\/)\.planning\/(phases|quick|milestones)\//.test(path) ||
      (/^\d/.test(nameOf(path)) && /^(wave|files_modified):|<objective>/m.test(textAt(read, path)))),
  bundleOf: (path) => /^(.*\.planning)\//.exec(path)?.[1] ?? folderOf(path),
  read(paths, reading): SourceTask[] {
    const phases = [...groupBy(paths.toSorted(byNumbers), folderOf)];
    const plansIn = memoize((folder: string) =>
      reading
        .list(folder)
        .filter((name) => PLAN.test(name))
        .sort(byNumbers)
        .map((name) => inFolder(folder, name)),
    );
    const waveOf = waveFinder(plansIn, reading.read);
    // Phases are done one after another.
    const lastOpen = new Map<string, string[]>();
    return phases.flatMap(([folder, own]) => {
      const earlier = /(^|\/)quick$/.test(folderOf(folder)) ? [] : (lastOpen.get(folderOf(folder)) ?? []);
      const tasks = own.map((path) => readPlan(path, plansIn, waveOf, earlier, reading));
      const open = tasks.filter((task) => !reading.isSkipped(task)).map(({ id }) => id);
      if (open.length > 0) lastOpen.set(folderOf(folder), open);
      return tasks;
    });
  },
  marks({ path, title }, read, now): Mark[] {
    // A summary that the worker wrote says more than this one could.
    const summary = path.replace(/PLAN\.md$/i, "SUMMARY.md");
    if (read(summary)) return [];
    const { frontMatter } = readFrontMatter(textAt(read, path));
    const fields = ["phase", "plan"].flatMap((key) =>
      textOf(frontMatter, key) ? `${key}: ${JSON.stringify(textOf(frontMatter, key))}\n` : [],
    );
    // GSD's audit of a milestone looks for these, and its digests take the bold line.
    fields.push(`requirements-completed: ${JSON.stringify(listOf(frontMatter.requirements))}\n`);
    const done = `---\n${fields.join("")}completed: ${now.toISOString().slice(0, 10)}\n---\n\n# Summary\n\n**${title.replaceAll("*", "")}**\n`;
    return [{ path: summary, key: "summary", start: 0, end: 0, done }];
  },
};

function readPlan(
  path: string,
  plansIn: (folder: string) => string[],
  waveOf: (plan: string) => number,
  earlier: string[],
  reading: Reading,
): SourceTask {
  const { read, list } = reading;
  const text = textAt(read, path);
  const folder = folderOf(path);
  const { frontMatter } = readFrontMatter(text);
  const done = hasSummary(nameOf(path), list(folder)) || isClosedFile(path, reading);
  const warn = (key: RegExp, message: string): void => {
    if (!done) reading.warn({ path, line: lineOf(text, key), message });
  };
  const siblings = plansIn(folder);
  const phases = (): string[] => list(folderOf(folder)).flatMap((name) => plansIn(inFolder(folderOf(folder), name)));
  const named = listOf(frontMatter.depends_on).flatMap((written) => {
    const found = plansNamed(written, siblings, phases);
    if (found.length === 0) warn(/^depends_on/m, `depends_on names ${written}, which is no plan. It is taken as done.`);
    return found;
  });
  if (textOf(frontMatter, "autonomous") === "false") warn(/^autonomous/m, "This plan has a step that needs a person.");
  const hasOrder = "wave" in frontMatter || "depends_on" in frontMatter;
  const before = hasOrder
    ? siblings.filter((other) => waveOf(other) < waveOf(path))
    : siblings.slice(0, siblings.indexOf(path));
  const objective = /<objective>\s*([^\r\n<]+)/.exec(text)?.[1] ?? /^# +(.+)/m.exec(text)?.[1];
  const cited = Array.from(text.matchAll(/^@([^\s~]+)/gm), ([, file = ""]) => posix.normalize(file));
  const notes = list(folder)
    .filter((name) => /(CONTEXT|RESEARCH)\.md$/.test(name))
    .map((name) => inFolder(folder, name));
  return {
    id: path,
    title: textOf(frontMatter, "title") ?? objective?.trim() ?? nameOf(path),
    spec: path,
    description: "",
    files: listOf(frontMatter.files_modified ?? frontMatter["files-modified"]),
    done,
    after: [...new Set([...named, ...before, ...earlier])].filter((other) => other !== path),
    group: folder,
    context: [...new Set([...notes, ...cited])].filter((file) => read(file)),
  };
}

/** A plan's wave, or NaN. As in GSD, `depends_on` outranks a `wave` that is too early for it. */
function waveFinder(plansIn: (folder: string) => string[], read: ReadFile): (plan: string) => number {
  const waves = new Map<string, number>();
  return function waveOf(plan): number {
    const known = waves.get(plan);
    if (known !== undefined) return known;
    const text = textAt(read, plan);
    const stated = Number(/^wave: *["']?(\d+)/m.exec(text)?.[1]);
    // Set early, so that a ring of plans ends here. The planner reports it.
    waves.set(plan, stated);
    const needed = listOf(readFrontMatter(text).frontMatter.depends_on)
      .flatMap((written) => plansNamed(written, plansIn(folderOf(plan)), () => []))
      .filter((other) => other !== plan);
    const wave = Math.max(stated, ...needed.map((other) => waveOf(other) || 0));
    waves.set(plan, wave);
    return wave;
  };
}

/** A file such as `02-PLAN-03-login.md` that has no summary. GSD counts it as a plan, but does not run it. */
export function warnOfMisnamedPlan(path: string, { read, list, warn }: Reading): void {
  const name = nameOf(path);
  if (!/(^|-)PLAN-(?!OUTLINE|CHECK|REVIEW)/.test(name) || /\.pre-bounce\.md$/.test(name)) return;
  const numbersOf = (each: string): string => String(each.match(/\d+/g)?.slice(0, 2));
  const hasItsSummary = list(folderOf(path)).some(
    (each) => /SUMMARY/.test(each) && numbersOf(each) === numbersOf(name),
  );
  if (hasItsSummary || !/^wave:|<objective>|<task\b/m.test(textAt(read, path))) return;
  warn({ path, line: 1, message: "This looks like a plan, and is not planned. Name it as GSD does: 02-03-PLAN.md" });
}

/** `02-03`, a file's name, or `03` for a plan of the same phase. */
function plansNamed(written: string, siblings: string[], all: () => string[]): string[] {
  const name = nameOf(written).replace(/^(plan|phase)[- ]?/i, "");
  const keyOf = (text: string): string | undefined =>
    PLAN_ID.exec(text)
      ?.slice(1)
      .map((part) => part.replace(/^0+(?=\d)/, ""))
      .join("-");
  const key = keyOf(name) ?? keyOf(name.replace(/^([\d.]+)-[a-z][\w-]*-(\d+)$/i, "$1-$2"));
  if (key) {
    const isNamed = (plan: string): boolean => keyOf(nameOf(plan)) === key;
    return siblings.some(isNamed) ? siblings.filter(isNamed) : all().filter(isNamed);
  }
  const isPhase = /^phase/i.test(written);
  const near = siblings.filter(
    (plan) =>
      !isPhase &&
      (nameOf(plan) === name ||
        Number(keyOf(nameOf(plan))?.split("-")[1] ?? parseInt(nameOf(plan), 10)) === Number(name)),
  );
  if (near.length > 0) return near;
  return all().filter(
    (plan) => nameOf(folderOf(plan)) === name || (isPhase && parseFloat(nameOf(folderOf(plan))) === parseFloat(name)),
  );
}
