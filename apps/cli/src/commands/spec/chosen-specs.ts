import { resolve } from "node:path";
import type { ProjectSpecs } from "@squad/project";
import { specCommandOn } from "@squad/words";
import type { Invocation } from "../../action.ts";
import { type Block, command } from "../../output/blocks.ts";

export interface PathOptions {
  path?: string[];
}

function typedPaths({ args, options }: Invocation<PathOptions>): string[] {
  return [...args, ...(options.path ?? [])];
}

export function chosenPaths(invocation: Invocation<PathOptions>): string[] {
  return typedPaths(invocation).map((path) => resolve(invocation.cwd, path));
}

export async function chosenSpecs(invocation: Invocation<PathOptions>): Promise<ProjectSpecs> {
  return (await invocation.project()).specs({ paths: chosenPaths(invocation) });
}

/** Another `squad spec` command on the same paths. */
export function specCommand(invocation: Invocation<PathOptions>, name: string, ...flags: string[]): string {
  return specCommandOn(typedPaths(invocation), name, ...flags);
}

export function nextStep(purpose: string, line: string): Block {
  return [`${purpose}: `, command(line)];
}
