import { lstatSync, type Stats } from "node:fs";
import { canonicalBytes, leadingTitle } from "@squad/formats/internal";
import type { SpecRecord } from "@squad/registry";
import { isAbsence, LARGEST_SPEC, sha256 } from "../files.ts";
import type { Workspace } from "../workspace.ts";
import { readSized } from "./read-sized.ts";

/** Sees each file that has to be read, so that no one need read it again. */
export type OnRead = (spec: SpecRecord, bytes: Buffer) => void;

// Some file systems keep times to two seconds, so a second edit this soon could leave the stamp as it is.
const TOO_FRESH_MS = 2000;
const TITLE_BYTES = 400;

/** Whether the file is as it was when the record was made. */
export function isCurrent(root: string, { path, stamp, missingAt }: SpecRecord): boolean {
  try {
    return missingAt === null && stamp === stampOf(lstatSync(`${root}/${path}`));
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}

/** Null for a file that has to be skipped. */
export function readRecord(
  { root, warn }: Workspace,
  path: string,
  before: SpecRecord | undefined,
  now: number,
  onRead: OnRead | undefined,
): SpecRecord | Promise<SpecRecord> | null {
  let stats: Stats;
  let bytes: Buffer;
  try {
    stats = lstatSync(`${root}/${path}`);
    if (stats.size > LARGEST_SPEC) {
      warn(`${path} is over 10 MB, so it is skipped.`);
      return null;
    }
    bytes = readSized(`${root}/${path}`, stats.size);
  } catch (error) {
    if (!isAbsence(error)) warn(`${path} cannot be read (${(error as NodeJS.ErrnoException).code}), so it is skipped.`);
    return null;
  }
  const hash = sha256(bytes);
  const canonical = canonicalBytes(bytes);
  const record: SpecRecord = {
    path,
    title: leadingTitle(bytes.toString("utf8", 0, TITLE_BYTES)) ?? "",
    sha256: hash,
    textHash: canonical === bytes ? hash : sha256(canonical),
    stamp: lastingStamp(stats, now),
    mtime: Math.floor(stats.mtimeMs),
    gitStatus: before?.sha256 === hash ? before.gitStatus : "unknown",
    lifecycle: "active",
    archivedAt: null,
    discoveredAt: before?.discoveredAt ?? now,
    lastScannedAt: now,
    missingAt: null,
  };
  onRead?.(record, bytes);
  return record.title ? record : withHead(record, bytes);
}

let headReader: Promise<typeof import("./read-head.ts")> | undefined;

async function withHead(record: SpecRecord, bytes: Buffer): Promise<SpecRecord> {
  headReader ??= import("./read-head.ts");
  const { title, archival } = (await headReader).readHead(bytes);
  return {
    ...record,
    title: title ?? "",
    lifecycle: archival ? "completed" : "active",
    archivedAt: archival?.date ?? null,
  };
}

/** While a file has this stamp, it need not be read again. Empty if the file changed too recently to tell. */
export function lastingStamp(stats: Stats, now: number): string {
  return now - stats.ctimeMs < TOO_FRESH_MS ? "" : stampOf(stats);
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size}:${Math.floor(mtimeMs)}:${Math.floor(ctimeMs)}:${ino}`;
}
