export { isBundleByName, isRecord, numberOf, ownArchiveCommand, USUAL_ROOTS } from "./known.ts";
export { DONE_FOLDER, hasSpecName, isArchived, isMarkdown } from "./names.ts";
