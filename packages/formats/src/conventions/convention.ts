/** How one tool or tradition lays specs out. Patterns are tried on paths from the project root. */
export interface Convention {
  /** Folders that are scanned where they exist, unless the project names its own. */
  roots?: string[];
  /** Folders that are a bundle whatever they hold. */
  bundles?: RegExp;
  /** Specs that stay true, or on record, however old they are. */
  records?: RegExp;
  /** Specs and folders that are numbered within their folder. The one group is the number, with any prefix. */
  numbered?: RegExp;
  /** Specs that their own tool must archive, and the command that does it. */
  archivedBy?: { paths: RegExp; command: string };
}
