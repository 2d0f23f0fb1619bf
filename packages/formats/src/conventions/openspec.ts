import type { Convention } from "./convention.ts";

export const openSpec: Convention = {
  roots: ["openspec"],
  // A change, or an initiative with all of its work items.
  bundles: /(^|\/)openspec\/(changes|initiatives)\/(archive\/[^/]+|(?!archive$)[^/]+)$/i,
  // Living specs, open changes, and the schemas that new changes are made from.
  records: /(^|\/)openspec\/(specs\/|schemas\/|changes\/(?!archive\/)[^/]+\/)/i,
  archivedBy: { paths: /(^|\/)openspec\/(changes|specs)\//i, command: "openspec archive" },
};
