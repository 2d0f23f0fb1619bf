import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode, decodesWhole, encodeLike } from "@squad/formats/internal";
import { sha256 } from "../files.ts";
import { applyEdits, type Edit } from "./mend-links.ts";

export interface Rewrite {
  /** The hash of what it replaces. */
  expect: string | null;
  content: string | Uint8Array;
}

export function canRewrite(root: string, path: string): boolean {
  return lstatSync(join(root, path)).isFile() && decodesWhole(readFileSync(join(root, path)));
}

/** A file with edits made and every other byte as it was. Null if there are none to make. */
export function rewrite(root: string, path: string, editsFor: (text: string) => Edit[]): Rewrite | null {
  const bytes = readFileSync(join(root, path));
  const text = decode(bytes);
  const edits = editsFor(text);
  if (edits.length === 0) return null;
  return { expect: sha256(bytes), content: encodeLike(bytes, applyEdits(text, edits)) };
}
