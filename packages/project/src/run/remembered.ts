import type { RememberedOptions } from "@squad/run";
import { RunError } from "@squad/team";
import type { ProjectRunOptions } from "./part.ts";

const KEPT = ["with", "batch", "ahead", "wait", "budget", "review", "remote"] as const;

/** Of a command line it keeps only that there was one, since it may hold a secret. */
export function toRemember(options: ProjectRunOptions): RememberedOptions {
  const entries = [
    ...KEPT.map((name) => [name, options[name]]),
    ["reviewExec", options.reviewExec === undefined ? undefined : true],
  ].filter(([, value]) => value !== undefined);
  // A run with none of these resumes without its `verify`, with a warning.
  return Object.fromEntries(
    entries.length > 0 && options.verify !== undefined ? [...entries, ["verify", true]] : entries,
  );
}

/** The options of a resumed run. Those that are given win. */
export function withRemembered(given: ProjectRunOptions, remembered: RememberedOptions): ProjectRunOptions {
  const reviews = given.review !== undefined || given.reviewExec !== undefined;
  const missing = [
    ...(remembered.verify && given.verify === undefined ? ["--verify"] : []),
    ...(remembered.reviewExec && !reviews ? ["--review-exec"] : []),
  ];
  if (missing.length > 0) {
    throw new RunError(
      "bad-run-option",
      `This run had ${missing.join(" and ")}. A command line is never stored, as it may hold a secret, so give it again.`,
    );
  }
  const isReplaced = (name: (typeof KEPT)[number]): boolean =>
    given[name] !== undefined || (name === "with" && given.exec !== undefined) || (name === "review" && reviews);
  return {
    ...given,
    ...Object.fromEntries(KEPT.filter((name) => !isReplaced(name)).map((name) => [name, remembered[name]])),
  };
}
