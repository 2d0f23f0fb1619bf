import { decode, decodesWhole, encodeLike } from "@squad/formats/internal";
import { sha256 } from "../files.ts";
import type { World } from "../world.ts";
import { applyEdits, type Edit } from "./mend-links.ts";

export interface Rewrite {
  /** The hash of what it replaces. */
  expect: string | null;
  content: string | Uint8Array;
}

export function canRewrite(world: World, path: string): boolean {
  // Reading a file that has gone throws the error that says so.
  return (world.inspect(path)?.kind ?? "file") === "file" && decodesWhole(world.read(path));
}

/** A file with edits made and every other byte as it was. Null if there are none to make. */
export function rewrite(world: World, path: string, editsFor: (text: string) => Edit[]): Rewrite | null {
  const bytes = world.read(path);
  const text = decode(bytes);
  const edits = editsFor(text);
  if (edits.length === 0) return null;
  return { expect: sha256(bytes), content: encodeLike(bytes, applyEdits(text, edits)) };
}
