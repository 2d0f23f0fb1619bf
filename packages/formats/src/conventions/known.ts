import { adr } from "./adr.ts";
import type { Convention } from "./convention.ts";
import { guidance } from "./guidance.ts";
import { kiro } from "./kiro.ts";
import { openSpec } from "./openspec.ts";
import { plans } from "./plans.ts";
import { proposals } from "./proposals.ts";
import { specKit } from "./spec-kit.ts";

const CONVENTIONS: Convention[] = [specKit, openSpec, kiro, plans, adr, proposals, guidance];

export const USUAL_ROOTS: string[] = CONVENTIONS.flatMap(({ roots = [] }) => roots);

export function isBundleByName(folder: string): boolean {
  return CONVENTIONS.some(({ bundles }) => bundles?.test(folder));
}

export function isRecord(path: string): boolean {
  return CONVENTIONS.some(({ records }) => records?.test(path));
}

export function numberOf(path: string): number | null {
  const digits = CONVENTIONS.map(({ numbered }) => numbered?.exec(path)?.[1]).find(Boolean);
  return digits ? Number(digits) : null;
}

/** The command of the tool that has to archive this spec, if Squad must not. */
export function ownArchiveCommand(path: string): string | null {
  return CONVENTIONS.find(({ archivedBy }) => archivedBy?.paths.test(path))?.archivedBy?.command ?? null;
}
