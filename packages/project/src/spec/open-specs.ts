import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { makeIgnoredFolder } from "@squad/git";
import {
  type CleanupOptions,
  type CleanupPlan,
  openSpecs,
  type TaskLink,
  type TidyOptions,
  type TidyPlan,
} from "@squad/hygiene";
import { createMemorySpecStore, openSpecStore, type SpecStore } from "@squad/registry";
import type { Context } from "../context.ts";
import { ProjectError } from "../project-error.ts";
import { linksDespiteBeads } from "../team/beads-export.ts";
import type { ProjectSpecs } from "./part.ts";

export async function openStore({ layout, onWarning, onClose }: Context): Promise<SpecStore> {
  try {
    makeIgnoredFolder(layout.state);
    accessSync(layout.state, constants.W_OK);
  } catch (error) {
    if (!["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    // The files are the truth, so a read-only checkout can still be checked.
    onWarning?.(`${layout.state} cannot be written, so nothing is remembered for next time.`);
    return createMemorySpecStore();
  }
  const store = await openSpecStore({ file: join(layout.state, "specs.db"), onWarning });
  onClose(() => store.close());
  return store;
}

export async function openProjectSpecs(
  context: Context,
  paths: string[] | undefined,
  store: () => Promise<SpecStore>,
  { scanOnce = false } = {},
): Promise<ProjectSpecs> {
  const { layout, sharedFolder, onWarning, onProgress, signal } = context;
  const project = context.project();
  const settings = await project.configSection("specs");
  const specs = await openSpecs({
    ...settings,
    root: layout.root,
    paths,
    store: await store(),
    scanOnce,
    sharedFolder,
    onWarning,
    onProgress,
    signal,
  });

  /** Where tasks only add to a report, it goes on without them. */
  const linksIfKnown = (): Promise<TaskLink[] | null> =>
    linksDespiteBeads(context).catch((error: unknown) => {
      if (!(error instanceof ProjectError)) throw error;
      onWarning?.(`Tasks are not counted. ${error.message}`);
      return null;
    });
  const knownLinks = async (): Promise<TaskLink[]> => (await linksIfKnown()) ?? [];
  /** By `planId`, why a cleanup that was shown must not be carried out. */
  const refusals = new Map<string, ProjectError>();
  async function planCleanup(options: Omit<CleanupOptions, "links">): Promise<CleanupPlan> {
    let refusal: ProjectError | undefined;
    const neededLinks = (): Promise<TaskLink[]> =>
      linksDespiteBeads(context, (error) => {
        refusal = refusalToClean(error);
      }).catch((error: unknown) => {
        throw error instanceof ProjectError ? refusalToClean(error) : error;
      });
    const links = options.unprotect?.includes("linked") ? "none" : await neededLinks();
    const plan = await specs.planCleanup({ ...options, links });
    if (refusal) refusals.set(plan.planId, refusal);
    else refusals.delete(plan.planId);
    return plan;
  }
  /** What is archived can still be found by its old path, so only a deletion needs to know every task. */
  async function planTidy(options: TidyOptions = {}): Promise<TidyPlan> {
    let refusal: ProjectError | undefined;
    const links = options.delete
      ? await linksDespiteBeads(context, (error) => {
          refusal = error;
        })
      : await knownLinks();
    const plan = await specs.planTidy({ links, ...options });
    if (refusal) refusals.set(plan.planId, refusal);
    else refusals.delete(plan.planId);
    return plan;
  }
  return {
    ...specs,
    assess: async (options) => specs.assess({ links: await knownLinks(), ...options }),
    planTidy,
    summary: async (options) => specs.summary({ links: (await linksIfKnown()) ?? "unknown", ...options }),
    undo: (operation) => project.undo(operation),
    list: async (options) => specs.list({ links: await knownLinks(), ...options }),
    show: async (path, options) => specs.show(path, { links: await knownLinks(), ...options }),
    volatility: async (options) => specs.volatility({ links: await knownLinks(), ...options }),
    planDuplicateFix: async (options) => specs.planDuplicateFix({ links: await knownLinks(), ...options }),
    planCleanup,
    apply: (plan, options) =>
      refusals.has(plan.planId) ? Promise.reject(refusals.get(plan.planId)) : specs.apply(plan, options),
  };
}

function refusalToClean({ code, message }: ProjectError): ProjectError {
  const otherwise = "Until then, a spec that a task needs could be removed. To go on regardless, add --include-linked.";
  return new ProjectError(code, `${message}\n${otherwise}`);
}
