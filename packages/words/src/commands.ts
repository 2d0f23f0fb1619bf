/** A `squad` command line that can be pasted into a POSIX shell. */
export function squadCommand(...args: string[]): string {
  return shellCommand("squad", ...args);
}

/** A `squad spec` command on these paths. */
export function specCommandOn(paths: string[], name: string, ...flags: string[]): string {
  return squadCommand("spec", name, ...paths.map(pathArgument), ...flags);
}

/** A path spelt so that it cannot pass for a flag. */
export function pathArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

export function shellCommand(...words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
