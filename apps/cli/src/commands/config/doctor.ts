import type { Problem } from "@squad/config";
import type { Diagnosis } from "@squad/project";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, bad, caution, command, good, type Span, strong } from "../../output/blocks.ts";

const TRUST = { "not-installed": "not installed", untrusted: "not trusted", ready: "ready" };

export const doctor: Handler<object> = async ({ project }) => {
  const diagnosis = await (await project()).diagnose();
  return { data: diagnosis, view: () => view(diagnosis), failed: diagnosis.problems.length > 0 };
};

function view({ problems, notes, programs = [] }: Diagnosis): Block[] {
  const findings = [
    ...problems.flatMap((problem) => lines(bad("problem "), problem)),
    ...notes.flatMap((note) => lines(caution("note    "), note)),
  ];
  const closing =
    problems.length > 0
      ? [bad(`${count(problems.length, "problem")}.`), " After a fix, check again: ", command("squad doctor")]
      : [good("No problems."), " To see the team: ", command("squad status")];
  const rows = programs.map(({ title, version, hook, mcp }) => [
    `${title} ${version ?? ""}`.trim(),
    `hook: ${TRUST[hook]}`,
    `MCP server: ${TRUST[mcp]}`,
  ]);
  return [...(rows.length > 0 ? [{ rows }, ""] : []), ...findings, ...(findings.length > 0 ? [""] : []), closing];
}

function lines(label: Span, { file, line, key, message, fix }: Problem): Block[] {
  const place = [line ? `${file}:${line}` : file, key].filter(Boolean).map((part) => `${part}: `);
  return [[label, strong(place.join("")), message], ...fix.split("\n").map((text) => `        ${text}`)];
}
