import { byPath } from "@squad/paths";
import type { History } from "../history/file-history.ts";
import { recall } from "../recall/recall.ts";
import type { Survey } from "../survey.ts";
import { changedSinceTest } from "./changed-since.ts";
import type { Evidence, RuleDescription, Severity } from "./rule.ts";
import { RULES, type RuleName } from "./rules/index.ts";
import { loadWorks, type Work } from "./works.ts";

export interface Finding {
  rule: RuleName;
  severity: Severity;
  path: string;
  line: number;
  message: string;
  /** A command that puts it right, to run in the project's folder. Null where that takes a person. */
  fix: string | null;
  /** The other paths that it is about, such as a spec's copies. */
  related: string[];
}

export function describeRules(): RuleDescription<RuleName>[] {
  return RULES.map(({ name, meaning, severity, advice }) => ({ name, meaning, severity, advice }));
}

/** Errors first, then by rule, then the weightiest. With `since`, only what involves a path changed since that ref. */
export async function check(survey: Survey, since: string | undefined): Promise<Finding[]> {
  const isChosen = await changedSinceTest(survey, since);
  const findings = await recall(survey, "check", null, () => findAll(survey));
  return findings.filter(({ path, related }) => isChosen(path) || related.some(isChosen));
}

async function findAll(survey: Survey): Promise<Finding[]> {
  const { settings } = survey.workspace;
  const works = await loadWorks(survey);
  const declaring = works.filter(
    ({ own, specs }) => !own.closed && specs.some(({ outline }) => outline.files.length > 0),
  );
  let history: Promise<History> | undefined;
  const evidence: Evidence = {
    survey,
    works,
    declaring,
    history: () => (history ??= survey.past.of([...survey.roots.scanned, ...declaredPaths(declaring)])),
  };
  const findings: Finding[][] = [];
  for (const severity of ["error", "warning", "note"] as const) {
    for (const rule of RULES.filter((each) => (settings.rules[each.name] ?? each.severity) === severity)) {
      const problems = (await rule.find(evidence)).sort(
        (a, b) => b.weight - a.weight || byPath(a, b) || a.line - b.line,
      );
      findings.push(
        problems.map(({ path, line, message, fix = null, related }) => {
          return {
            rule: rule.name,
            severity,
            path,
            line,
            message,
            fix,
            related: related.filter((each) => each !== path),
          };
        }),
      );
    }
  }
  return findings.flat();
}

/** For a glob, the folder that it starts in. */
function declaredPaths(works: Work[]): string[] {
  return works
    .flatMap((work) => work.specs)
    .flatMap(({ outline }) => outline.files.map(([file]) => file.replace(/\/?[^/]*[*{].*/s, "")))
    .filter((path) => !path.startsWith("..") && !path.includes("\0"));
}
