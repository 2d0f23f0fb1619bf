export type { Convention, Layout, ProjectFiles } from "./convention.ts";
export {
  conventionsWith,
  entriesIn,
  isBundleByName,
  isPutAway,
  isRecord,
  numberOf,
  ownArchiveCommand,
  toolCommandFor,
  USUAL_ROOTS,
  whyStillNeeded,
} from "./known.ts";
export { DONE_FOLDER, hasSpecName, isArchived, isMarkdown, isPart, isReadme, isTaskList, isTemplate } from "./names.ts";
export type { ProjectConvention } from "./own.ts";
