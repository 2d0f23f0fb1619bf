import { memoize } from "@squad/formats/internal";
import { changedSince } from "@squad/git";
import { byPath, foldersAbove } from "@squad/paths";
import { loadHistory } from "../history/file-history.ts";
import { HygieneError } from "../hygiene-error.ts";
import type { RuleName, Severity } from "../settings.ts";
import type { Survey } from "../survey.ts";
import type { Evidence, Rule } from "./rule.ts";
import { brokenLink } from "./rules/broken-link.ts";
import { drift } from "./rules/drift.ts";
import { duplicate } from "./rules/duplicate.ts";
import { finished } from "./rules/finished.ts";
import { missingFile } from "./rules/missing-file.ts";
import { numberClash } from "./rules/number-clash.ts";
import { statusMismatch } from "./rules/status-mismatch.ts";
import { loadWorks, type Work } from "./works.ts";

export interface Finding {
  rule: RuleName;
  severity: Severity;
  path: string;
  line: number;
  message: string;
}

const RULES: [RuleName, Rule][] = [
  ["broken-link", brokenLink],
  ["number-clash", numberClash],
  ["duplicate", duplicate],
  ["status-mismatch", statusMismatch],
  ["missing-file", missingFile],
  ["drift", drift],
  ["finished", finished],
];

/** Errors first, then by rule, then the weightiest. With `since`, only what involves a path changed since that ref. */
export async function check(survey: Survey, since: string | undefined): Promise<Finding[]> {
  const { settings } = survey.workspace;
  const changed = since === undefined ? null : await changedPaths(survey, since);
  const works = await loadWorks(survey);
  const history = memoize(() => loadHistory(survey.workspace, [...survey.roots.scanned, ...declaredPaths(works)]));
  const evidence: Evidence = {
    survey,
    works,
    exists: survey.exists,
    history: () => history(null),
  };
  const findings: Finding[][] = [];
  for (const severity of ["error", "warning", "note"] as const) {
    for (const [rule, find] of RULES.filter(([name]) => settings.rules[name] === severity)) {
      const problems = (await find(evidence))
        .filter(({ path, related }) => !changed || [path, ...related].some((each) => changed.has(each)))
        .sort((a, b) => b.weight - a.weight || byPath(a, b) || a.line - b.line);
      findings.push(problems.map(({ path, line, message }) => ({ rule, severity, path, line, message })));
    }
  }
  return findings.flat();
}

/** For a glob, the folder that it starts in. */
function declaredPaths(works: Work[]): string[] {
  return works
    .flatMap((work) => (work.archived ? [] : work.specs))
    .flatMap(({ outline }) => outline.files.map(([file]) => file.replace(/\/?[^/]*[*{].*/s, "")))
    .filter((path) => !path.startsWith("..") && !path.includes("\0"));
}

/** With the folders above them, since a finding may be about a bundle. */
async function changedPaths({ workspace, statuses }: Survey, ref: string): Promise<Set<string>> {
  const repository = await workspace.repository();
  const tracked = repository && (await changedSince(repository, ref));
  if (!tracked) {
    const fix = repository ? "Name a branch, tag or commit, and in CI fetch it first." : "This project has no git.";
    throw new HygieneError("bad-ref", `${JSON.stringify(ref)} is not a commit. ${fix}`);
  }
  const untracked = [...(statuses ?? [])].flatMap(([path, status]) => (status === "untracked" ? path : []));
  return new Set([...tracked, ...untracked].flatMap((path) => [path, ...foldersAbove(path)]));
}
