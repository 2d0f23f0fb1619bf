import type { Convention } from "./convention.ts";

export const openSpec: Convention = {
  name: "OpenSpec",
  roots: ["openspec"],
  // A change, or an initiative with all of its work items.
  bundles: /(^|\/)openspec\/(changes|initiatives)\/(archive\/[^/]+|(?!archive$)[^/]+)$/i,
  // Living specs, changes whether open or archived, and the schemas that new changes are made from.
  records: /(^|\/)openspec\/(specs\/|schemas\/|changes\/[^/]+\/)/i,
  archivedBy: { paths: /(^|\/)openspec\/(changes|specs)\//i, command: "openspec archive" },
};
