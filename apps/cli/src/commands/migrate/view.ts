import type { MigrationChange } from "@squad/scaffold";
import { count } from "@squad/words";
import { type Block, caution, quiet, type Span } from "../../output/blocks.ts";

/** From this many on, the files of one folder share a row. */
const CROWD = 4;

/** One row for each change, with those that are alike gathered by folder. `--json` lists every file. */
export function changeTable(changes: MigrationChange[]): Block {
  const groups = new Map<string, MigrationChange[]>();
  for (const change of changes) {
    const key = `${change.action} ${folderOf(change.path)} ${folderOf(otherOf(change))}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(change);
  }
  return {
    rows: [...groups.values()].flatMap((group) => (group.length < CROWD ? group.map(rowOf) : [gathered(group)])),
  };
}

export function warningLines(warnings: string[]): Block[] {
  if (warnings.length === 0) return [];
  return [caution(`${count(warnings.length, "thing")} to know:`), { rows: warnings.map((text) => ["-", text]) }];
}

/** Puts a blank line between those that are not empty. */
export function paragraphs(...parts: Block[][]): Block[] {
  return parts.flatMap((part) => (part.length > 0 ? ["", ...part] : [])).slice(1);
}

function rowOf(change: MigrationChange): Span[] {
  const { action, path, from = [] } = change;
  const more = from.length > 1 ? ` and ${from.length - 1} more` : "";
  const [, folder = "", within] = /^([^/]+\/)(.*)$/.exec(otherOf(change)) ?? [];
  // Most files keep their path within the team's folder, which need not be said twice.
  const other = path.slice(path.indexOf("/") + 1) === within ? folder : otherOf(change);
  return [action, path, noteOn(change, other + more)];
}

function gathered(group: MigrationChange[]): Span[] {
  const first = group[0] as MigrationChange;
  const place = `${commonPlace(group.map(({ path }) => path))} (${count(group.length, "file")})`;
  return [first.action, place, noteOn(first, commonPlace(group.map(otherOf)))];
}

/** The one path that they all are, or the deepest folder that holds them all. */
function commonPlace(paths: string[]): string {
  const [first = ""] = paths;
  let place = first;
  while (!paths.every((path) => path.startsWith(place))) place = place.replace(/[^/]*\/?$/, "");
  return place;
}

function noteOn({ keptIn }: MigrationChange, other: string): Span {
  return quiet(other && `${keptIn ? "kept in" : "from"} ${other}`);
}

function otherOf({ from, keptIn }: MigrationChange): string {
  return keptIn ?? from?.[0] ?? "";
}

/** The first two folders of a path, such as `.squad/agents/`; a file above those stands for itself. */
function folderOf(path: string): string {
  return /^[^/]+\/[^/]+\//.exec(path)?.[0] ?? path;
}
