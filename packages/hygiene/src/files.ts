import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { HygieneError } from "./hygiene-error.ts";

export const LARGEST_SPEC = 10 * 1024 * 1024;

export function sha256(content: Uint8Array | string): string {
  return hash("sha256", content, "hex");
}

/** Reads a spec again. What is worked out from it is stored under its hash, so it must be what the scan saw. */
export function readScanned(root: string, spec: { path: string; sha256: string }): Buffer {
  const bytes = readIfPresent(join(root, spec.path));
  if (bytes && sha256(bytes) === spec.sha256) return bytes;
  throw changedMeanwhile(spec.path);
}

/** Reads the project while others may be changing it: a file that vanishes is put into words. */
export function whileSteady<Result>(root: string, reading: Promise<Result>): Promise<Result> {
  return reading.catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" && error.path ? changedMeanwhile(relative(root, error.path)) : error;
  });
}

function changedMeanwhile(path: string): HygieneError {
  return new HygieneError("changed-meanwhile", `${path} changed while it was being read. Try again.`);
}

export function readIfPresent(file: string): Buffer | null {
  return nullIfAbsent(() => readFileSync(file));
}

export function nullIfAbsent<Result>(look: () => Result): Result | null {
  try {
    return look();
  } catch (error) {
    if (isAbsence(error)) return null;
    throw error;
  }
}

export function isAbsence(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "");
}
