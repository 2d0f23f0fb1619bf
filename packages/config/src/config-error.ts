import { SquadError } from "@squad/errors";

/** One fault in a team's files. */
export interface Problem {
  /** Relative to the project root; "" if the fault is in no file. */
  file: string;
  line?: number;
  /** Such as `routing.patterns[2].agent`; "" for the file as a whole. */
  key: string;
  message: string;
  fix: string;
}

export type ConfigErrorCode = "no-team" | "old-layout" | "bad-config" | "missing-variable";

export class ConfigError extends SquadError<ConfigErrorCode> {
  override readonly name = "ConfigError";

  constructor(
    code: ConfigErrorCode,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(code, message);
  }
}

export function badConfig(problems: Problem[]): ConfigError {
  const lines = problems.map(({ file, line, key, message, fix }) => {
    return `  ${file}${line ? `:${line}` : ""}: ${key ? `${key}: ` : ""}${message}\n    ${fix}`;
  });
  const heading = `the team's config has ${problems.length === 1 ? "a problem" : `${problems.length} problems`}.`;
  return new ConfigError("bad-config", [heading, ...lines].join("\n"), problems);
}
