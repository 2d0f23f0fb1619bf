import { HygieneError, type Verdict } from "@squad/hygiene";
import type { ProjectSpecs } from "@squad/project";
import * as v from "valibot";
import { fitAside, page } from "./bounds.ts";
import { type Call, limit, line, numberIn, PAGING, READS, type Tool, text, tool } from "./tool.ts";

const LONGEST_DRAFT = 1_000_000;
// Each hit costs a second read of its file, for the excerpt.
const MOST_HITS = 100;

const VERDICTS: Verdict[] = ["live", "reference", "done", "report", "abandoned", "archived", "unknown"];

const threshold = v.optional(
  numberIn(0, 1, "The least share of five-word sequences that two texts have in common. Default: the project's."),
);

const searchSpecs = tool({
  name: "search_specs",
  title: "Search specs",
  description:
    "Find the project's specs, plans and design records on a topic, best first, each with its path, title and best " +
    "line. Call this before you write a new one, and extend what exists instead. It matches words and their " +
    "beginnings, not meaning, so try synonyms too.",
  annotations: READS,
  input: { query: line('A few keywords, such as "password reset email".'), ...PAGING, limit: limit(10) },
  async run({ query, ...paging }, call) {
    const hits = (await lookInSpecs(call, (specs) => specs.search(query, { limit: MOST_HITS + 1 }))).specs;
    if (hits.length > MOST_HITS) call.warn(`More specs match. Only the best ${MOST_HITS} are counted.`);
    return page("specs", hits.slice(0, MOST_HITS), paging);
  },
});

const compareDraft = tool({
  name: "compare_draft",
  title: "Compare a draft with the specs",
  description:
    "Say whether a text is a copy or near copy of a spec that exists. Call this before you save a new spec; if " +
    "`duplicate` is true, edit the spec that it names instead. It compares wording, so use search_specs for the " +
    "same idea in other words. A draft that is already saved matches itself.",
  annotations: READS,
  input: { text: text("The whole draft, as Markdown.", LONGEST_DRAFT), threshold, ...PAGING },
  async run({ text: draft, threshold, ...paging }, call) {
    const { specs, ...rest } = await lookInSpecs(call, (all) => all.resembling(draft, { threshold }));
    return { duplicate: specs.length > 0, ...rest, ...page("specs", specs, paging) };
  },
});

const showSpec = tool({
  name: "show_spec",
  title: "Show a spec",
  description:
    "Give what is known about one spec: when it changed, its git status, the files that it declares, the tasks " +
    "linked to it and the files that refer to it. Call this before you move or rewrite a spec. For its text, read " +
    "the file.",
  annotations: READS,
  input: { path: line("The spec's path from the project root.") },
  run: async ({ path }, { project }) => (await project.specs()).show(path),
});

const listDuplicates = tool({
  name: "list_duplicates",
  title: "List duplicate specs",
  description:
    "List the specs that are copies of each other: groups of identical ones, then pairs of near copies, most " +
    "similar first. Do not delete copies yourself: the user's `squad spec duplicates --fix` mends links and can be " +
    "undone.",
  annotations: READS,
  input: { threshold, ...PAGING },
  async run({ threshold, ...paging }, { project }) {
    const found = await (await project.specs()).duplicates({ threshold });
    const groups = [
      ...found.identical.map((paths) => ({ identical: true, similarity: 1, paths })),
      ...found.similar.map(({ a, b, similarity }) => ({ identical: false, similarity, paths: [a, b] })),
    ];
    return { threshold: found.threshold, ...page("groups", groups, paging) };
  },
});

const checkSpecs = tool({
  name: "check_specs",
  title: "Check the specs",
  description:
    "Find broken links, clashing numbers, duplicates, wrong statuses, missing files, drift from the code and " +
    'finished specs, errors first, each with a path and line. After you edit specs, call this with since "HEAD" ' +
    "and fix the errors.",
  annotations: READS,
  input: {
    since: v.optional(line("A git ref. Only findings that involve a file changed since then are given.")),
    ...PAGING,
  },
  async run({ since, ...paging }, { project }) {
    const { findings } = await (await project.specs()).check({ since });
    return {
      bySeverity: tally(findings.map(({ severity }) => severity)),
      byRule: tally(findings.map(({ rule }) => rule)),
      ...page("findings", findings, paging),
    };
  },
});

const assessSpecs = tool({
  name: "assess_specs",
  title: "Judge the specs",
  description:
    "Say of each Markdown file or bundle whether it is live, reference, done, a one-off report, abandoned, archived " +
    "or unknown, with the evidence and what `squad tidy` would do with it. Call this before you rely on a plan, or " +
    "carry one out. It changes nothing. Do not move or delete the files yourself: the user's `squad tidy` mends " +
    "links and can be undone.",
  annotations: READS,
  input: {
    path: v.optional(line("A file or folder, from the project root. Default: the whole project.")),
    verdict: v.optional(v.pipe(v.picklist(VERDICTS), v.description("List only what has this verdict."))),
    ...PAGING,
  },
  async run({ path, verdict, ...paging }, { project }) {
    const { items } = await (await project.specs()).planTidy({ paths: path ? [path] : [] });
    const listed = verdict ? items.filter((item) => item.verdict === verdict) : items;
    return { byVerdict: tally(items.map((item) => item.verdict)), ...page("specs", listed, paging) };
  },
});

const planCleanup = tool({
  name: "plan_cleanup",
  title: "Plan a cleanup of old specs",
  description:
    "Show which old specs a cleanup would remove, and why the other old ones stay. It changes nothing, and no tool " +
    "applies it. Do not delete the files yourself: give the user `command`, which shows the plan and how to apply " +
    "it so that it can be undone.",
  annotations: READS,
  input: {
    olderThan: line('An age, such as "90d" or "12w". "m" means minutes.'),
    list: v.optional(
      v.pipe(v.picklist(["remove", "protected"]), v.description("List the files that would go, or those that stay.")),
      "remove",
    ),
    ...PAGING,
  },
  async run({ olderThan, list, ...paging }, { project }) {
    const plan = await (await project.specs()).planCleanup({ olderThan });
    const summary = {
      planId: plan.planId,
      applied: false,
      cutoff: plan.cutoff,
      wouldRemove: plan.remove.length,
      protectedByReason: tally(plan.protected.map(({ reason }) => reason)),
      // The plan has shown that this is a number and a unit.
      command: `squad spec cleanup --older-than ${olderThan.replace(/\s/g, "")}`,
    };
    return { ...fitAside(summary), ...page(list, plan[list], paging) };
  },
});

export const SPEC_TOOLS: Tool[] = [
  searchSpecs,
  compareDraft,
  showSpec,
  listDuplicates,
  checkSpecs,
  assessSpecs,
  planCleanup,
];

/** Many planning tools keep their files in no folder of specs, and an agent that is told of none would write another. */
async function lookInSpecs<Found>(
  { project, warn }: Call,
  look: (specs: ProjectSpecs) => Promise<Found>,
): Promise<Found> {
  try {
    return await look(await project.specs());
  } catch (error) {
    if (!(error instanceof HygieneError && error.code === "no-specs-folder")) throw error;
    warn(
      "No folder of specs was found, so this looked at all the project's Markdown. specs.roots in the config narrows it.",
    );
    return look(await project.specs({ paths: ["."] }));
  }
}

function tally(names: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
