import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSpec } from "@squad/formats";
import { locateDependency } from "@squad/formats/internal";
import type { TeamReader } from "@squad/registry";
import { type Overlap, overlapsWith, readClaims } from "../files/claimed-files.ts";
import { declaredFiles, projectPath, readProjectBytes, readProjectText, specPathOf } from "../files/project-files.ts";
import type { SpecHealth, TeamOptions } from "../options.ts";
import { isFinished, isWork } from "../tasks/kinds.ts";
import { TaskGraph } from "../tasks/task-graph.ts";
import { TeamError } from "../team-error.ts";

const UNKNOWN: SpecHealth = { volatility: "stable", changes: 0, duplicates: [] };

export interface Gate extends SpecHealth {
  spec: string;
  verdict: "PASS" | "WARN" | "BLOCK";
  /** The files that the spec and its open tasks declare. */
  files: string[];
  /** The open tasks that wait for its tasks, and the specs whose `depends-on` names it. */
  dependents: string[];
  /** Claimed work on its files, other than its own tasks. */
  overlaps: Overlap[];
  reasons: string[];
}

/** Says whether a spec is fit to hand to an agent now. */
export async function gateSpec(options: TeamOptions, written: string): Promise<Gate> {
  const spec = projectPath(options.root, written);
  const text = readProjectText(options.root, spec);
  if (text === null) {
    const isThere = existsSync(join(options.root, spec));
    const cause = isThere ? `${spec} is a folder, and the gate takes one spec.` : `There is no file ${spec}.`;
    throw new TeamError("no-such-target", `${cause} To see the specs: squad spec list`);
  }
  const health = (await options.specHealth?.(spec, text)) ?? UNKNOWN;
  const work = await options.store.read((reader) => workAround(options, reader, spec, readSpec(text).files));
  const dependents = [...new Set([...work.dependents, ...(await specsAfter(options, spec))])].sort();
  const changed = `volatility is ${health.volatility} (${health.changes} recent changes)`;
  const blocking = [
    ...(health.volatility === "high" ? [changed] : []),
    ...work.overlaps.map(({ task, agent, files }) => `${agent ?? "someone"} holds ${files.join(", ")} for ${task}`),
  ];
  const warnings = [
    ...(health.volatility === "medium" ? [changed] : []),
    ...health.duplicates.map((other) => `it duplicates ${other}`),
  ];
  const verdict = blocking.length > 0 ? "BLOCK" : warnings.length > 0 ? "WARN" : "PASS";
  return { spec, verdict, ...health, ...work, dependents, reasons: [...blocking, ...warnings] };
}

async function workAround(
  options: TeamOptions,
  reader: TeamReader,
  spec: string,
  declared: string[],
): Promise<Pick<Gate, "files" | "dependents" | "overlaps">> {
  const filesOf = declaredFiles(options);
  const graph = await TaskGraph.load(reader);
  const open = [...graph.tasks.values()].filter((task) => isWork(task) && !isFinished(task));
  const own = open.filter((task) => specPathOf(options, task) === spec);
  const ids = new Set(own.map(({ id }) => id));
  const files = [...new Set([...declared, ...own.flatMap(filesOf)])];
  const waiting = open.filter(({ id }) => !ids.has(id) && graph.prerequisitesOf(id).some((other) => ids.has(other.id)));
  const claims = (await readClaims(reader, filesOf)).filter(({ task }) => !ids.has(task));
  return { files, dependents: waiting.map(({ id }) => id), overlaps: overlapsWith(claims, files) };
}

async function specsAfter({ root, listSpecs }: TeamOptions, spec: string): Promise<string[]> {
  return ((await listSpecs?.()) ?? []).filter((other) => {
    const text = readProjectText(root, other) ?? "";
    return (
      /depends.?on/i.test(text) &&
      readSpec(text).dependsOn.some(
        (id) => locateDependency((path) => readProjectBytes(root, path), other, id) === spec,
      )
    );
  });
}
