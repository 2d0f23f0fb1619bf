import * as v from "valibot";
import { RegistryError } from "../registry-error.ts";
import type { Bead, BeadsFile } from "./bead.ts";
import { compareTimes } from "./compare-times.ts";
import { readLines } from "./read-lines.ts";

const MAX_LINE_BYTES = 10 * 1024 * 1024;
const MEND = "Mend or remove that line, or export the file again.";

const text = v.nullish(v.string());
const name = v.pipe(v.string(), v.nonEmpty("it is empty"));
const time = v.nullish(
  v.pipe(
    v.string(),
    v.check((value) => value === "" || !Number.isNaN(Date.parse(value)), "it is not a time like 2026-01-31T09:00:00Z"),
  ),
);

const IssueLine = v.object({
  id: name,
  title: v.string(),
  status: text,
  issue_type: text,
  priority: v.nullish(v.pipe(v.number(), v.finite())),
  created_at: time,
  updated_at: time,
  closed_at: time,
  deleted_at: time,
  spec_id: text,
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  assignee: text,
  labels: v.nullish(v.array(v.string())),
  dependencies: v.nullish(v.array(v.object({ issue_id: text, depends_on_id: name, type: text }))),
  comments: v.nullish(v.array(v.object({ text }))),
});

export async function parseBeads(file: string): Promise<BeadsFile> {
  const issues = new Map<string, Bead>();
  const others: Record<string, unknown>[] = [];
  let number = 0;
  const broken: Broken = (cause, fix = MEND) =>
    new RegistryError("beads-invalid", `${file}, line ${number}: ${cause}. ${fix}`);
  for await (const lines of readLines(file, MAX_LINE_BYTES)) {
    for (const line of lines) {
      number++;
      const record = parseLine(line, broken);
      if (!record) continue;
      if (!isIssue(record)) {
        others.push(record);
        continue;
      }
      const bead = toBead(record, broken);
      const rival = issues.get(bead.id);
      if (!rival || compareTimes(bead.updated_at, rival.updated_at) >= 0) issues.set(bead.id, bead);
    }
  }
  return { issues: [...issues.values()], others };
}

type Broken = (cause: string, fix?: string) => RegistryError;

function parseLine(written: string, broken: Broken): Record<string, unknown> | null {
  if (Buffer.byteLength(written) > MAX_LINE_BYTES)
    throw broken("it is over the limit of 10 MB", "Shorten or remove it.");
  const line = written.trim();
  if (line === "") return null;
  if (/^(<{7}|={7}|>{7}|\|{7})/.test(line)) throw broken("it is a merge conflict marker", "Resolve the conflict.");
  let record: unknown;
  try {
    record = JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold a secret.
    throw broken("it is not valid JSON (each line must be one whole object)");
  }
  if (typeof record !== "object" || record === null || Array.isArray(record)) throw broken("it is not a JSON object");
  return record as Record<string, unknown>;
}

function isIssue(record: Record<string, unknown>): boolean {
  return record._type ? record._type === "issue" : !("_schema" in record) || "id" in record;
}

function toBead(record: Record<string, unknown>, broken: Broken): Bead {
  const [problem] = v.safeParse(IssueLine, record, { abortEarly: true }).issues ?? [];
  if (problem) {
    const field = `"${v.getDotPath(problem)}"`;
    if (problem.input === undefined) throw broken(`${field} is missing`);
    throw broken(`${field} is wrong: ${problem.kind === "schema" ? `expected ${problem.expected}` : problem.message}`);
  }
  // The record itself is kept, not the parser's copy, so that unknown fields and their order survive.
  record.status ||= "open";
  record.issue_type ||= "task";
  record.priority ??= 0;
  return record as Bead;
}
