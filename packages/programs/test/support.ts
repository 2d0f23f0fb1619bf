import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type ProgramWorkerOptions, programWorker } from "@squad/programs";
import { onTestFinished } from "vitest";

export const NAMES = ["claude", "codex", "copilot", "gemini"] as const;

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "squad-programs-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An environment in which `name` is this shell script. It finds its own folder in `$here`. */
export function withScript(name: string, script: string, environment = { PATH: "/usr/bin:/bin" }) {
  const bin = join(tempFolder(), "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, name), `#!/bin/sh\nhere='${bin}'\n${script}\n`);
  chmodSync(join(bin, name), 0o755);
  return { bin, environment: { HOME: bin, ...environment, PATH: bin + delimiter + environment.PATH } };
}

/** One attempt, by a new worker as after a restart, with all that it reported on the way. */
export async function work(options: ProgramWorkerOptions, assignment: object) {
  const seen = { log: "", activity: [] as string[], session: undefined as string | undefined };
  const result = await programWorker(options).work({
    task: "T1",
    agent: "ada",
    folder: tmpdir(),
    prompt: "Do the task.",
    promptFile: "",
    attempt: 1,
    signal: new AbortController().signal,
    onOutput: (text) => (seen.log += text),
    onActivity: ({ kind, text }) => seen.activity.push(`${kind}: ${text}`),
    onSession: (session) => (seen.session = session),
    ...assignment,
  });
  return { ...result, ...seen };
}
