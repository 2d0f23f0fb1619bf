import { adr } from "./adr.ts";
import { agentOs } from "./agent-os.ts";
import { backlog } from "./backlog.ts";
import { bmad } from "./bmad.ts";
import { conductor } from "./conductor.ts";
import type { Convention, ListEntry } from "./convention.ts";
import { fileTodos } from "./file-todos.ts";
import { gsd } from "./gsd.ts";
import { guidance } from "./guidance.ts";
import { kiro } from "./kiro.ts";
import { firstAnswer, firstMatching } from "./matching.ts";
import { isInDoneFolder } from "./names.ts";
import { openSpec } from "./openspec.ts";
import { compileConvention, type ProjectConvention } from "./own.ts";
import { plans } from "./plans.ts";
import { proposals } from "./proposals.ts";
import { specKit } from "./spec-kit.ts";
import { taskMaster } from "./task-master.ts";
import { thoughts } from "./thoughts.ts";

export const CONVENTIONS: Convention[] = [
  specKit,
  openSpec,
  kiro,
  gsd,
  bmad,
  backlog,
  taskMaster,
  conductor,
  agentOs,
  thoughts,
  plans,
  fileTodos,
  adr,
  proposals,
  guidance,
];

export const USUAL_ROOTS: string[] = CONVENTIONS.flatMap(({ roots = [] }) => roots);

export const conventionOfWork = firstMatching("work");
export const conventionOfRecord = firstMatching("records");
export const conventionOfReport = firstMatching("reports");
const conventionOfBundle = firstMatching("bundles");
const conventionOfPutAway = firstMatching("putAway");
const conventionOfNumbered = firstMatching("numbered");

export const toolSignOf = firstAnswer("sign");
export const toolCommandFor = firstAnswer("commandFor");
export const whyStillNeeded = firstAnswer("stillNeeds");

const OWN_ARCHIVES = CONVENTIONS.flatMap(({ archivedBy }) => archivedBy ?? []);

/** A project's own conventions come before the known ones. */
export function conventionsWith(own: ProjectConvention[]): Convention[] {
  return [...own.map(compileConvention), ...CONVENTIONS];
}

export function isBundleByName(folder: string, conventions = CONVENTIONS): boolean {
  return conventionOfBundle(conventions, folder) !== undefined;
}

export function isRecord(path: string, conventions = CONVENTIONS): boolean {
  return conventionOfRecord(conventions, path) !== undefined;
}

/** Whether it lies in a folder of finished work, by anyone's name for that. A bundle's path ends in a slash. */
export function isPutAway(path: string, conventions = CONVENTIONS): boolean {
  return isInDoneFolder(path) || conventionOfPutAway(conventions, path) !== undefined;
}

export function entriesIn(file: string, text: string): ListEntry[] {
  return CONVENTIONS.flatMap((convention) => convention.entriesIn?.(file, text) ?? []);
}

export function numberOf(path: string): number | null {
  const digits = conventionOfNumbered(CONVENTIONS, path)?.numbered?.exec(path)?.[1];
  return digits ? Number(digits) : null;
}

/** The command of the tool that has to archive this spec, if Squad must not. */
export function ownArchiveCommand(path: string): string | null {
  return OWN_ARCHIVES.find(({ paths }) => paths.test(path))?.command ?? null;
}
