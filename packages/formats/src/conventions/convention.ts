/** The files around a piece of work, by their paths from the project root. */
export interface ProjectFiles {
  /** Null if there is no such file. */
  read(path: string): string | null;
  /** The names in a folder; none if there is no such folder. */
  list(folder: string): string[];
}

export interface Layout {
  files: ProjectFiles;
  conventions: Convention[];
}

/** What a planning tool has recorded about a piece of work. */
export interface ToolSign {
  done: boolean;
  detail: string;
}

/** Where a text lists the piece of work at `path`. */
export interface ListEntry {
  path: string;
  start: number;
  end: number;
}

/** How one tool or tradition lays specs out. Patterns are tried on paths from the project root. */
export interface Convention {
  name: string;
  /** Folders that `squad spec` scans where they exist, unless the project names its own. */
  roots?: string[];
  /** Folders that are a bundle whatever they hold. */
  bundles?: RegExp | undefined;
  /** Files that plan a piece of work. A bundle is tried with a slash at its end, here and below. */
  work?: RegExp | undefined;
  /** Files that stay true, or on record, however old they are. */
  records?: RegExp | undefined;
  /** One-off write-ups. */
  reports?: RegExp | undefined;
  /** What the tool has put away, in a folder that is not called archive, completed or done. */
  putAway?: RegExp | undefined;
  /** Specs and folders that are numbered within their folder. The one group is the number, with any prefix. */
  numbered?: RegExp;
  /** Specs that their own tool must archive, and the command that does it. */
  archivedBy?: { paths: RegExp; command: string };
  /** The command that has to put it away instead, since the tool still looks for it where it is. */
  commandFor?(path: string, files: ProjectFiles): string | null;
  /** Why finished work has to stay where it is for now, if the tool still reads it there. */
  stillNeeds?(path: string, files: ProjectFiles): string | null;
  /** In the tool's list of open work, the entries that go when their work does. */
  entriesIn?(file: string, text: string): ListEntry[];
  /** Where a finished file or bundle goes. Null for one that is not this tool's. */
  archive?(path: string, files: ProjectFiles): string | null;
  /** Null if the tool has recorded nothing about this file or bundle. */
  sign?(path: string, files: ProjectFiles): ToolSign | null;
}
