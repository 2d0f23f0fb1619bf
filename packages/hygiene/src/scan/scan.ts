import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasSpecName } from "@squad/formats/internal";
import type { FileStatus } from "@squad/git";
import { byPath } from "@squad/paths";
import type { GitStatus, SpecRecord, SpecUpdate } from "@squad/registry";
import { visitEach, type Workspace } from "../workspace.ts";
import { findMoves } from "./moves.ts";
import { isCurrent, type OnRead, readRecord } from "./read-record.ts";
import { noSpecsFolder, type Roots, within } from "./roots.ts";
import { type Walked, walk } from "./walk.ts";

export interface ScanResult {
  scanned: number;
  added: number;
  /** Edited, or moved. */
  updated: number;
  unchanged: number;
  missing: number;
  purged: number;
}

export interface Scanned {
  /** The specs that are on disk, by path. */
  specs: SpecRecord[];
  missing: SpecRecord[];
  result: ScanResult;
  /** All that the project holds, if the whole of it was scanned. */
  everything: Walked | null;
  listings: Walked["listings"];
}

interface ScanSteps {
  purge?: boolean;
  /** Without these, each record keeps the status that it has. Null: there is no git. */
  statuses?: Promise<Map<string, FileStatus> | null>;
  /** Runs once, and only if a file has to be read. */
  beforeReading?: () => Promise<void>;
  onRead?: OnRead;
}

/** Brings the registry up to date with the files under `roots`, reading only those that changed. */
export async function scan(workspace: Workspace, roots: Roots, steps: ScanSteps): Promise<Scanned> {
  const { root, store } = workspace;
  const now = Date.now();
  const stored = new Map((await store.records()).map((record) => [record.path, record]));
  const walked = walk(workspace, roots.scanned, roots.everywhere ? skipUnreadable(workspace) : undefined);
  const { files } = walked;
  const [isStanding, known] = [within(roots.standing), roots.everywhere ? await steps.statuses : null];
  const isWanted = (path: string): boolean =>
    hasSpecName(path) && (!known || isStanding(path) || gitStatusOf(path, known) !== "ignored");
  let specs: SpecRecord[] = [];
  const read = (path: string): void | Promise<void> => {
    const seen = readRecord(workspace, path, stored.get(path), now, steps.onRead);
    if (seen instanceof Promise) return seen.then((record) => void specs.push(record));
    if (seen) specs.push(seen);
  };
  let { beforeReading } = steps;
  await visitEach(workspace, "Reading specs", files.filter(isWanted).sort(), (path) => {
    const before = stored.get(path);
    if (before && isCurrent(root, before)) return void specs.push(before);
    const preparing = beforeReading?.();
    beforeReading = undefined;
    return preparing ? preparing.then(() => read(path)) : read(path);
  });
  if (steps.statuses) specs = withStatuses(specs, await steps.statuses);

  const renewed = specs.filter((spec) => spec !== stored.get(spec.path));
  const added = renewed.filter((spec) => !stored.has(spec.path));
  const unseen = specs.length - added.length === stored.size ? [] : notAmong(files, stored);
  const isCovered = within(roots.covered);
  const move = findMoves(unseen, added, (path) => isCovered(path) || !existsSync(join(root, path)));
  const origins = new Map(move.map(({ from, to }) => [to, stored.get(from)]));
  const moved = new Set(move.map(({ from }) => from));
  const missing = unseen
    .filter(({ path }) => isCovered(path) && !moved.has(path))
    .map((record) => (record.missingAt === null ? { ...record, missingAt: now } : record))
    .sort(byPath);
  if (roots.scanned.length + missing.length === 0) throw noSpecsFolder(workspace);

  const update: Required<SpecUpdate> = { move, put: [...renewed], events: [], purge: [] };
  const unchanged = specs.length - renewed.length;
  const result = { scanned: specs.length, added: 0, updated: 0, unchanged, missing: missing.length, purged: 0 };
  for (const spec of renewed) {
    const before = stored.get(spec.path);
    const origin = origins.get(spec.path);
    if (origin) spec.discoveredAt = origin.discoveredAt;
    if (before && before.textHash !== spec.textHash)
      update.events.push({ path: spec.path, scannedAt: now, sha256: spec.sha256 });
    result[before?.sha256 === spec.sha256 ? "unchanged" : before || origin ? "updated" : "added"]++;
  }
  for (const record of missing) {
    if (steps.purge) result.purged = update.purge.push(record.path);
    else if (record !== stored.get(record.path)) update.put.push(record);
  }
  await store.update(update);
  return {
    specs,
    missing: steps.purge ? [] : missing,
    result,
    everything: roots.everywhere ? walked : null,
    listings: walked.listings,
  };
}

export function skipUnreadable({ warn }: Workspace): (cause: string) => void {
  return (cause) => warn(`${cause} Nothing in it protects a spec.`);
}

/** A spec that was skipped is still there, and keeps its record. */
function notAmong(files: string[], stored: Map<string, SpecRecord>): SpecRecord[] {
  const present = new Set(files);
  return [...stored.values()].filter((record) => !present.has(record.path));
}

function withStatuses(specs: SpecRecord[], statuses: Map<string, FileStatus> | null): SpecRecord[] {
  return specs.map((spec) => {
    const gitStatus = gitStatusOf(spec.path, statuses);
    return gitStatus === spec.gitStatus ? spec : { ...spec, gitStatus };
  });
}

export function gitStatusOf(path: string, statuses: Map<string, FileStatus> | null): GitStatus {
  // On macOS, git gives composed names for files that are stored decomposed.
  return statuses ? (statuses.get(path) ?? statuses.get(path.normalize("NFC")) ?? "ignored") : "unknown";
}
