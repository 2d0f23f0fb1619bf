import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { SquadError } from "@squad/errors";
import { decode, hasSpecName } from "@squad/formats/internal";
import { compareText, nameOf, projectPath } from "@squad/paths";
import type { SpecText } from "../protocol.ts";

const LARGEST_SPEC = 2 * 1024 * 1024;
const READ_FIRST = ["spec.md", "proposal.md", "requirements.md", "readme.md"];

/** Reads a Markdown file of the project, or one of a bundle's: `file`, or else its main one. */
export function readSpecText(root: string, given: string, file?: string): SpecText {
  const path = locate(root, given);
  const files = statSync(join(root, path)).isDirectory() ? markdownIn(root, path) : [path];
  const chosen = file === undefined ? files[0] : files.find((each) => each === file);
  if (chosen === undefined) throw notASpec(file ?? given);
  const real = locate(root, chosen);
  const stats = statSync(join(root, real));
  if (!hasSpecName(real) || !stats.isFile()) throw notASpec(chosen);
  if (stats.size > LARGEST_SPEC) throw new SquadError("too-large", `${chosen} is over 2 MB. Open it in an editor.`);
  return { files, path: chosen, text: decode(readFileSync(join(root, real))) };
}

/** Where a path really leads, which must be inside the project and outside git's own folder. */
function locate(root: string, given: string): string {
  const written = projectPath(root, given);
  const isThere = written && existsSync(join(root, written));
  const real = isThere && projectPath(root, realpathSync(join(root, written)));
  if (!real || /(^|\/)\.git(\/|$)/i.test(real)) throw notASpec(given);
  return real;
}

function markdownIn(root: string, folder: string): string[] {
  const rank = (path: string): number =>
    (READ_FIRST.indexOf(nameOf(path).toLowerCase()) + 1 || 9) + 10 * path.split("/").length;
  return readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && hasSpecName(entry.name))
    .flatMap((entry) => projectPath(root, join(entry.parentPath, entry.name)) ?? [])
    .sort((a, b) => rank(a) - rank(b) || compareText(a, b));
}

function notASpec(path: string): SquadError {
  return new SquadError("no-such-spec", `${path} is not a Markdown file of this project. It may have been moved.`);
}
