import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { INBOX, isMissing } from "@squad/decisions/internal";
import { projectPath } from "@squad/paths";

const PROTECTED = [".git", ".squad"];

/** A tool call is not allowed. The message goes to the model, which can then try something else. */
export class Refused extends Error {}

export interface Target {
  /** Absolute, with every symlink resolved. */
  real: string;
  /** Relative to the working folder, with `/`. */
  path: string;
  inInbox: boolean;
}

/** Keeps file tools inside a working folder. The SDK's own `workingDirectory` only resolves relative paths. */
export class Fence {
  readonly folder: string;

  constructor(
    folder: string,
    /** Further folders that may be read. */
    private readonly readable: string[] = [],
  ) {
    this.folder = realpathSync.native(folder);
  }

  checkRead(path: string): void {
    const real = this.realPath(path);
    if (![this.folder, ...this.readable].some((folder) => holds(followLinks(folder), real))) throw this.outside(path);
  }

  checkWrite(path: string): Target {
    const target = this.locate(path);
    const guarded =
      target.path.split("/").some((name) => PROTECTED.includes(name.toLowerCase())) ||
      PROTECTED.map((name) => followLinks(join(this.folder, name))).some(
        (folder) => holds(this.folder, folder) && holds(folder, target.real),
      );
    if (!guarded || target.inInbox) return target;
    throw new Refused(
      `${target.path} is in .git/ or .squad/, which agents cannot write. Use record_decision or remember, or ask the user to make the change.`,
    );
  }

  locate(path: string): Target {
    const real = this.realPath(path);
    const inside = projectPath(this.folder, real);
    if (inside === null) throw this.outside(path);
    return { real, path: inside, inInbox: inside.startsWith(`${INBOX}/`) };
  }

  /** The runtime takes `link/..` for the link's own folder in some paths, and for its target's parent in others. */
  private realPath(path: string): string {
    const real = followLinks(resolve(this.folder, path));
    if (real === followLinks(isAbsolute(path) ? path : this.folder + sep + path)) return real;
    throw new Refused(`${path} has .. after a symlink, so it could mean two places. Give the path without it.`);
  }

  private outside(path: string): Refused {
    return new Refused(`${path} leads outside your working folder, ${this.folder}. Work inside it.`);
  }
}

function holds(folder: string, path: string): boolean {
  return projectPath(folder, path) !== null;
}

/** Where a write to `path` would land, also when the file, its folders or a link's target do not exist yet. */
function followLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const parent = followLinks(dirname(path));
  const here = join(parent, basename(path));
  if (!lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink()) return here;
  const target = readlinkSync(here);
  // Not normalised: a `..` in a link's target applies after the links before it have been followed.
  return followLinks(isAbsolute(target) ? target : parent + sep + target);
}
