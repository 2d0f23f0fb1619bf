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
