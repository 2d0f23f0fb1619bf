import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type { Project } from "@squad/project";
import * as v from "valibot";
import { readArguments } from "./arguments.ts";

export interface Call {
  project: Project;
  /** Adds to the result's `warnings`. */
  warn(message: string): void;
}

export interface Tool {
  name: string;
  title: string;
  /** For the agent: when to call it, and what to do with the answer. */
  description: string;
  annotations: ToolAnnotations;
  input: v.GenericSchema;
  run(args: unknown, call: Call): Promise<object>;
}

interface Definition<Entries extends v.ObjectEntries> extends Omit<Tool, "input" | "run"> {
  input: Entries;
  run(args: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, call: Call): Promise<object>;
}

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };

/** No tool removes or overwrites anything. An idempotent one can be called again with no further effect. */
export function writes({ idempotent }: { idempotent: boolean }): ToolAnnotations {
  return { readOnlyHint: false, destructiveHint: false, idempotentHint: idempotent, openWorldHint: false };
}

export function tool<Entries extends v.ObjectEntries>(definition: Definition<Entries>): Tool {
  const input = v.strictObject(definition.input);
  return {
    ...definition,
    input,
    run: async (args, call) => definition.run(readArguments(definition.name, input, args), call),
  };
}

/** A short text, such as a name, an id or a path. */
export function line(description: string): v.GenericSchema<string> {
  return v.pipe(v.string(), v.nonEmpty("It is empty"), v.maxLength(1000), v.description(description));
}

export function text(description: string, longest: number): v.GenericSchema<string> {
  return v.pipe(v.string(), v.maxLength(longest), v.description(description));
}

export function numberIn(least: number, most: number, description: string): v.GenericSchema<number> {
  return v.pipe(v.number(), v.minValue(least), v.maxValue(most), v.description(description));
}

export function limit(usual: number): v.OptionalSchema<v.GenericSchema<number>, number> {
  const description = v.description<number, string>("The most rows to return.");
  return v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100), description), usual);
}

export const PAGING = {
  limit: limit(20),
  offset: v.optional(
    v.pipe(v.number(), v.integer(), v.minValue(0), v.description("For the next page: the last result's nextOffset.")),
    0,
  ),
};
