import { RegistryError } from "../registry-error.ts";
import type { BeadsFile } from "./bead.ts";

/** Reads a beads `issues.jsonl`, whole or not at all: a broken line is an error that gives its number. */
export async function readBeads(file: string): Promise<BeadsFile> {
  const { parseBeads } = await import("./parse-beads.ts");
  return parseBeads(file).catch((error: NodeJS.ErrnoException) => {
    if (error instanceof RegistryError) throw error;
    const cause = error.code === "ENOENT" ? "there is no such file" : error.message;
    const message = `${file} cannot be read: ${cause}. Check that it names a readable beads export (issues.jsonl).`;
    throw new RegistryError("beads-unreadable", message, { cause: error });
  });
}
