import { findRepository } from "@squad/git";
import { describeRules, type Finding, toSarif } from "@squad/hygiene";
import { count, squadCommand } from "@squad/words";
import manifest from "../../../package.json" with { type: "json" };
import type { Handler, Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, bad, caution, good, quiet } from "../../output/blocks.ts";
import { asAnnotations } from "./annotations.ts";
import { chosenSpecs, nextStep, type PathOptions, specCommand } from "./chosen-specs.ts";

interface Options extends PathOptions, ApplyOptions {
  fix?: boolean;
  format?: "text" | "json" | "github" | "sarif";
  since?: string;
  all?: boolean;
}

const SHOWN = { error: 10, warning: 4, note: 3 };
const NEXT_STEPS: [string, [string, string]][] = [
  ["To mend the links that have one sure target", ["check", "--fix"]],
  ["To see which copies could go", ["duplicates", "--fix"]],
  ["To archive what is finished", ["archive", "--finished"]],
];
const TONES = { error: bad, warning: caution, note: quiet };

export const check: Handler<Options> = async (invocation) => {
  const { format = invocation.json ? "json" : "text", since, all = false } = invocation.options;
  if (invocation.json && !["json", "sarif"].includes(format))
    throw new UsageError(`--json and --format ${format} do not go together. Give one.`);
  if (invocation.options.apply && !invocation.options.fix) throw new UsageError("--apply goes with --fix. Add --fix.");
  if (invocation.options.fix) return (await import("./fix-links.ts")).fixLinks(invocation, format);
  const { findings } = await (await chosenSpecs(invocation)).check({ since });
  const failed = findings.some(({ severity }) => severity === "error");
  const asDocument = (data: object): Outcome => ({
    data,
    failed,
    view: () => JSON.stringify(data, null, 2).split("\n"),
  });
  if (format === "json") return asDocument({ findings });
  if (format === "text") {
    const fixes = new Set(findings.map(({ fix }) => fix));
    const next = NEXT_STEPS.filter(([, words]) => fixes.has(squadCommand("spec", ...words))).map(([purpose, words]) =>
      nextStep(purpose, specCommand(invocation, ...words)),
    );
    return { data: { findings }, failed, view: () => [...textView(findings, all), ...next] };
  }
  // Code hosts want paths from the top of the repository.
  const prefix = (await findRepository((await invocation.project()).root))?.prefix ?? "";
  if (format === "sarif") return asDocument(toSarif(findings, { prefix, version: manifest.version }));
  const located = findings.map((finding) => ({ ...finding, path: prefix + finding.path }));
  return { data: { findings }, failed, view: () => [...asAnnotations(located), totals(findings)] };
};

function textView(findings: Finding[], all: boolean): Block[] {
  const meanings = new Map(describeRules().map(({ name, meaning }) => [name, meaning]));
  const sections = [...new Set(findings.map(({ rule }) => rule))].flatMap((rule): Block[] => {
    const own = findings.filter((finding) => finding.rule === rule);
    const severity = own[0]?.severity ?? "note";
    const shown = all ? own : own.slice(0, SHOWN[severity]);
    return [
      [TONES[severity](`${severity} ${rule} (${own.length})`), quiet(`  ${meanings.get(rule)}`)],
      ...shown.map(({ path, line, message }): Block => [`  ${path}:${line}  `, quiet(message)]),
      ...(own.length > shown.length ? [quiet(`  and ${own.length - shown.length} more (--all lists them)`)] : []),
      "",
    ];
  });
  return [...sections, findings.length > 0 ? totals(findings) : good(totals(findings))];
}

function totals(findings: Finding[]): string {
  if (findings.length === 0) return "No findings.";
  const amounts = Object.keys(SHOWN).map((severity) =>
    count(findings.filter((each) => each.severity === severity).length, severity),
  );
  return `${amounts.join(", ")}.`;
}
