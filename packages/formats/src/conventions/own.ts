import { inFolder, nameOf } from "@squad/paths";
import picomatch from "picomatch";
import type { Convention } from "./convention.ts";

/** A layout of a project's own. Each list holds globs from the project root, and a folder stands for all under it. */
export interface ProjectConvention {
  name: string;
  /** Files that plan a piece of work. */
  work?: string[] | undefined;
  /** Folders whose files are one piece of work. */
  bundles?: string[] | undefined;
  /** Files that always stay. */
  standing?: string[] | undefined;
  /** One-off write-ups. */
  reports?: string[] | undefined;
  /** The folder that its finished work and its reports go to. */
  archive?: string | undefined;
}

export function compileConvention({ name, archive, ...globs }: ProjectConvention): Convention {
  const [work, reports] = [under(globs.work), under(globs.reports)];
  const bundles = anyOf((globs.bundles ?? []).map(plain));
  const folder = archive && plain(archive);
  return {
    name,
    work,
    reports,
    bundles,
    records: under(globs.standing),
    ...(folder && {
      putAway: anyOf([`${folder.replace(/[*?()[\]{}!+@|]/g, "\\$&")}/**`]),
      archive: (path) =>
        [work, reports, bundles].some((each) => each?.test(path)) ? inFolder(folder, nameOf(path)) : null,
    }),
  };
}

function plain(glob: string): string {
  return glob.replaceAll("\\", "/").replace(/^\.?\/|\/+$/g, "");
}

function under(globs: string[] = []): RegExp | undefined {
  return anyOf(globs.map(plain).flatMap((glob) => [glob, `${glob}/**`]));
}

function anyOf(globs: string[]): RegExp | undefined {
  const sources = globs.filter(Boolean).map((glob) => picomatch.makeRe(glob, { dot: true }).source);
  return sources.length > 0 ? new RegExp(sources.join("|"), "i") : undefined;
}
