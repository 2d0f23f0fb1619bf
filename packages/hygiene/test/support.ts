import { onTestFinished } from "vitest";
import type { TestProject } from "#testing";
import { createMemorySpecStore, type OpenSpecsOptions, openSpecs } from "../src/index.ts";

/** The project's specs on an in-memory store, with the warnings that they gave. */
export async function specsOf(project: TestProject, options: Partial<OpenSpecsOptions> = {}) {
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const specs = await openSpecs({ root: project.root, store: createMemorySpecStore(), onWarning, ...options });
  onTestFinished(() => specs.close());
  return {
    ...specs,
    warnings,
    cleanup: (more = {}) => specs.planCleanup({ olderThan: "7d", links: "none", ...more }),
  };
}

export const paths = (rows: { path: string }[]) => rows.map(({ path }) => path);

export const reasons = (plan) => Object.fromEntries(plan.protected.map(({ path, reason }) => [path, reason]));

export const keepers = (plan) => Object.fromEntries(plan.remove.map(({ path, keep }) => [path, keep]));

export const skips = (plan) => plan.skipped.map(({ b, reason }) => `${b} ${reason}`);

export const task = (id: string, fields: { spec?: string; text?: string; open?: boolean }) => ({
  task: id,
  open: true,
  ...fields,
});
