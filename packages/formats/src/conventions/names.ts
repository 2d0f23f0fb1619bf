const SPEC_NAME = /(^|\/)[^./][^/]*\.(md|markdown)$/i;

/** Whether its links are read and mended. */
export function isMarkdown(path: string): boolean {
  return /\.(md|mdx|markdown)$/i.test(path);
}

export function hasSpecName(path: string): boolean {
  return SPEC_NAME.test(path);
}

/** Whether a file or folder lies under one called `archive`. */
export function isArchived(path: string): boolean {
  return /(^|\/)archive\//i.test(path);
}

/** The names that projects give to a folder of finished work, as the source of a pattern. */
export const DONE_FOLDER = "_?(?:archive[ds]?|completed?|done)";

const IN_DONE_FOLDER = new RegExp(`(^|/)\\.?${DONE_FOLDER}/`, "i");

export function isInDoneFolder(path: string): boolean {
  return IN_DONE_FOLDER.test(path);
}

export function isTaskList(path: string): boolean {
  return /(^|\/)tasks\.(md|markdown)$/i.test(path);
}

/** Whether a file has the name of one of a bundle's main parts. */
export function isPart(path: string): boolean {
  return /(^|\/)(spec|plan|tasks|requirements|design|proposal)\.(md|markdown)$/i.test(path);
}

export function isReadme(path: string): boolean {
  return /(^|\/)readme\.(md|markdown)$/i.test(path);
}

const TEMPLATE = /(^|\/)(_?templates|_template)\/|(^|[/._-])template\.(md|markdown)$/i;
// The capitals tell `TEMPLATE-story.md` from `template-engine.md`.
const LEADING_TEMPLATE = /(^|\/)TEMPLATE[-_][a-z][^/]*$/;

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path) || LEADING_TEMPLATE.test(path);
}
