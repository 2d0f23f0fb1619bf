import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { projectPath } from "@squad/paths";

// A worker's notes for the decisions' inbox are on no branch, so they travel with its result.

export function readDecisions(stem: string): Record<string, string> {
  const folder = `${stem}.decisions`;
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    files.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path), "base64")]),
  );
}

export function writeDecisions(stem: string, decisions: Record<string, string>): void {
  const folder = `${stem}.decisions`;
  for (const [path, text] of Object.entries(decisions)) {
    const file = join(folder, path);
    if (!projectPath(folder, file)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, "base64");
  }
}
