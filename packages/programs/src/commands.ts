// Up to the next operator that is not quoted, escaped or part of a redirection.
const COMMAND = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|&>|[^;&|\n"'\\])+/gs;
const REDIRECTIONS = /(?:\s+(?:\d?>>?|&>|<)\s*[^\s"']+|\s+\d?>>?\s*"[^"]*")+$/;
const ASSIGNMENTS = /^(?:\w+=[^\s"']*\s+)+/;

/** The commands of a shell line. The programs ask leave for each by itself, some with its variables and some without. */
export function commandsIn(line: string): string[] {
  const commands = (line.replaceAll("\\\n", " ").match(COMMAND) ?? []).map((command) =>
    command.trim().replace(REDIRECTIONS, ""),
  );
  return [...new Set(commands.flatMap((command) => [command, command.replace(ASSIGNMENTS, "")]))].filter(Boolean);
}
