import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

const PROGRAMS = ["claude", "codex", "copilot", "gemini"];

/**
 * Vitest's global set-up. It takes a developer's own agent programs off the tests' PATH, so that no test finds or starts
 * one. Their folder may also hold node or git, so a folder of links to all the rest takes its place.
 */
export default function hidePrograms() {
  const base = mkdtempSync(join(tmpdir(), "squad-path-"));
  const folders = process.env.PATH.split(delimiter).map((folder, index) => {
    if (!PROGRAMS.some((name) => existsSync(join(folder, name)))) return folder;
    const links = join(base, String(index));
    mkdirSync(links);
    for (const name of readdirSync(folder))
      if (!PROGRAMS.includes(name.split(".")[0])) symlinkSync(resolve(folder, name), join(links, name));
    return links;
  });
  process.env.PATH = folders.join(delimiter);
  return () => rmSync(base, { recursive: true, force: true });
}
