import * as v from "valibot";
import { parseDuration } from "./duration.ts";
import { whileSteady } from "./files.ts";
import { HygieneError } from "./hygiene-error.ts";
import { type OpenSpecsOptions, openWorkspace } from "./open-workspace.ts";
import type { LinkedTasks } from "./references/linked-tasks.ts";
import { findRoots, namedPath } from "./scan/roots.ts";
import { checkThreshold, TextList, validate } from "./settings.ts";
import { describeCopies } from "./similarity/find-copies.ts";
import type { Specs, WithLinks } from "./specs.ts";
import { type Needs, Survey } from "./survey.ts";
import { isTidyPlan } from "./tidy/tidy-plan.ts";

/** Each call loads its own code, so that finding copies does not pay for a Markdown parser. */
export async function openSpecs(options: OpenSpecsOptions): Promise<Specs> {
  const workspace = await openWorkspace(options);
  const { root, settings } = workspace;
  let shared: Promise<Survey> | undefined;
  let whole: Promise<Survey> | undefined;
  /** Verdicts need the whole project, which holds its folders of specs, so one scan serves both. */
  async function takeSharedSurvey(): Promise<Survey> {
    const roots = findRoots(workspace);
    if (workspace.paths.length > 0 || roots.scanned.length === 0)
      return Survey.take(workspace, { git: true, outlines: true, copies: true });
    whole = Survey.take({ ...workspace, paths: [""] }, { git: true, outlines: true, everywhere: true });
    return (await whole).narrowedTo(workspace, roots);
  }
  function takeSurvey(needs: Needs, paths = workspace.paths): Promise<Survey> {
    if (!options.scanOnce || paths !== workspace.paths) return Survey.take({ ...workspace, paths }, needs);
    shared ??= takeSharedSurvey();
    return shared;
  }
  return {
    scan: async ({ keepMissing } = {}) =>
      (await Survey.take(workspace, { git: true, purge: !keepMissing })).scanned.result,

    async list({ includeMissing, links } = {}): ReturnType<Specs["list"]> {
      const survey = await takeSurvey({ git: true });
      const records = [...survey.specs, ...(includeMissing ? survey.scanned.missing : [])];
      return { specs: await (await import("./describe.ts")).describeSpecs(survey, records, await link(survey, links)) };
    },

    async show(given, { links } = {}): ReturnType<Specs["show"]> {
      const path = namedPath(root, given);
      const survey = await takeSurvey({ git: true }, [path]);
      return (await import("./show.ts")).showSpec(survey, path, await link(survey, links));
    },

    stale: async () => (await import("./history/staleness.ts")).measureStaleness(await takeSurvey({ git: true })),

    async volatility({ since = settings.volatility.window, links } = {}): ReturnType<Specs["volatility"]> {
      const window = parseDuration(since);
      const survey = await takeSurvey({ git: true });
      const { measureVolatility } = await import("./history/volatility.ts");
      return { specs: await measureVolatility(survey, await link(survey, links), window) };
    },

    async duplicates({ threshold = settings.threshold } = {}): ReturnType<Specs["duplicates"]> {
      checkThreshold(threshold);
      return describeCopies(await (await takeSurvey({ copies: true })).copies(threshold), threshold);
    },

    async check({ since } = {}): ReturnType<Specs["check"]> {
      const survey = await takeSurvey({ git: true, outlines: "brief", copies: settings.rules.duplicate !== "off" });
      return { findings: await (await import("./check/check.ts")).check(survey, since) };
    },

    async summary({ links = "none" } = {}): ReturnType<Specs["summary"]> {
      const survey = await takeSurvey({ git: true, copies: true });
      return whileSteady(root, (await import("./summary.ts")).summarize(survey, links));
    },

    async planLinkFix({ since } = {}): ReturnType<Specs["planLinkFix"]> {
      const survey = await takeSurvey({ git: true, outlines: "brief" });
      return whileSteady(root, (await import("./links/plan-link-fix.ts")).planLinkFix(survey, since));
    },

    search: async (query, { limit = 10 } = {}) => ({
      specs: await (await import("./search.ts")).search(await takeSurvey({}), query, limit),
    }),

    async resembling(text, { threshold = settings.threshold } = {}): ReturnType<Specs["resembling"]> {
      const { resembling } = await import("./similarity/resembling.ts");
      return { threshold, specs: await resembling(await takeSurvey({}), text, checkThreshold(threshold)) };
    },

    planDuplicateFix: async (fix = {}) =>
      whileSteady(
        root,
        (await import("./fix/plan-fix.ts")).planDuplicateFix(await takeSurvey({ git: true, copies: true }), fix),
      ),

    async previewDuplicateFix(): ReturnType<Specs["previewDuplicateFix"]> {
      const survey = await takeSurvey({ git: true, copies: true });
      return whileSteady(root, (await import("./fix/plan-fix.ts")).previewDuplicateFix(survey));
    },

    planCleanup: async (cleanup) =>
      whileSteady(
        root,
        (await import("./cleanup/plan-cleanup.ts")).planCleanup(await takeSurvey({ git: true }), cleanup),
      ),

    async planArchive(archive): ReturnType<Specs["planArchive"]> {
      const { paths, finished } = validate(
        v.object({ paths: TextList, finished: v.optional(v.boolean(), false) }),
        archive,
      );
      if (!finished && paths.length === 0)
        throw new HygieneError("bad-option", "Name the specs to archive, or ask for the finished ones.");
      const named = (paths.length > 0 ? paths : workspace.paths).map((path) => namedPath(root, path));
      // A named spec takes its bundle along, and any other spec may depend on it.
      const survey = await takeSurvey(
        { git: true, outlines: true },
        named.length > 0 ? [...findRoots({ ...workspace, paths: named }).standing, ...named] : [],
      );
      return whileSteady(root, (await import("./archive/plan-archive.ts")).planArchive(survey, named, finished));
    },

    assess: async (scope = {}) =>
      whileSteady(root, (await import("./tidy/plan-tidy.ts")).assessSpecs(workspace, scope, await whole)),

    planTidy: async (tidy = {}) => whileSteady(root, (await import("./tidy/plan-tidy.ts")).planTidy(workspace, tidy)),

    apply: async (plan, { expect } = {}) =>
      isTidyPlan(plan)
        ? { ...plan, ...(await (await import("./tidy/apply-tidy.ts")).applyTidy(workspace, plan, expect)) }
        : (await import("./apply.ts")).applyPlan(workspace, plan, expect),

    undo: async (operation) => (await import("./apply.ts")).undoOperation(workspace, operation),

    restore: async (payload) => (await import("./apply.ts")).restoreRecords(workspace, payload),

    async close(): ReturnType<Specs["close"]> {
      if (!options.store) await workspace.store.close();
    },
  };
}

async function link(survey: Survey, links: WithLinks["links"] = "none"): Promise<LinkedTasks> {
  const { LinksSchema, linkTasks } = await import("./references/linked-tasks.ts");
  return linkTasks(survey, validate(LinksSchema, links));
}
