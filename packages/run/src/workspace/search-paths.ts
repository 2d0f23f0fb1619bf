import { delimiter, isAbsolute, join } from "node:path";
import { projectPath } from "@squad/paths";

const SEARCH_PATH = /^(PATH|NODE_PATH|PYTHONPATH|RUBYLIB|PERL5LIB|CLASSPATH)$/i;

/**
 * Where a search path leads into the user's checkout, as under `npx` or direnv, the same folder of the worktree is put
 * before it. Else the tests would run the user's old code.
 */
export function searchingWorktree(environment: NodeJS.ProcessEnv, checkout: string, top: string): NodeJS.ProcessEnv {
  const withOwn = (folder: string): string[] => {
    const path = isAbsolute(folder) ? projectPath(checkout, folder) : null;
    return path === null ? [folder] : [join(top, path), folder];
  };
  return Object.fromEntries(
    Object.entries(environment).map(([name, value]) => [
      name,
      value && SEARCH_PATH.test(name) ? value.split(delimiter).flatMap(withOwn).join(delimiter) : value,
    ]),
  );
}
