export type { Convention, ProjectFiles } from "./convention.ts";
export {
  conventionsWith,
  entriesIn,
  isBundleByName,
  isPutAway,
  isRecord,
  numberOf,
  ownArchiveCommand,
  USUAL_ROOTS,
} from "./known.ts";
export { DONE_FOLDER, hasSpecName, isArchived, isMarkdown, isPart, isReadme, isTaskList, isTemplate } from "./names.ts";
export type { ProjectConvention } from "./own.ts";
