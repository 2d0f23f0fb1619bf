import { foldersAbove, nameOf } from "@squad/paths";
import picomatch from "picomatch";
import { HygieneError } from "../hygiene-error.ts";

export type PathTest = (path: string) => boolean;

/**
 * A glob with no `/` matches a name, and one with a `/` the path from the project root, in any case. One with no
 * wildcard may also be a folder, and then matches all that is in it.
 */
export function compileGlob(written: string): PathTest {
  const glob = written.normalize("NFC").replace(/^\.?\/+|\/+$/g, "");
  const refuse = (cause: string): never => {
    const fix = String.raw`Write one like "specs/keep/**" or "*.draft.md", with \ before a bracket that is part of a name.`;
    throw new HygieneError("bad-glob", `The glob ${JSON.stringify(written)} ${cause}. ${fix}`);
  };
  if (!glob.trim()) refuse("is empty");
  if (glob.split("/").includes("..")) refuse('has a "..", and globs start from the project root');
  let matches: PathTest;
  try {
    // Round brackets make a group, and are also common in names: "plan (1).md".
    const readings = [glob, glob.replace(/(?<![\\!?*+@])\(([^()|\\]*)\)/g, "\\($1\\)")];
    matches = picomatch(readings, { dot: true, nocase: true, strictBrackets: true, debug: true, fastpaths: false });
  } catch (error) {
    return refuse(`cannot be read (${(error as Error).message.replace(/ - use .*/, "")})`);
  }
  const byName = !/\/./.test(written);
  const mayBeFolder = written.endsWith("/") || !/[*?!]/.test(glob);
  return (path) => {
    const composed = path.normalize("NFC");
    return [composed, ...(mayBeFolder ? foldersAbove(composed) : [])].some((each) =>
      matches(byName ? nameOf(each) : each),
    );
  };
}
