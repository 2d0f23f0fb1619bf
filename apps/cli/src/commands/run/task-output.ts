import { createReadStream, existsSync, readFileSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunChoice } from "@squad/team";
import type { Handler } from "../../action.ts";
import { printable } from "../../output/printable.ts";

const FOLLOW_MS = 250;

export const diff: Handler<RunChoice> = async ({ args: [written = ""], options, json, project }) => {
  const opened = await project();
  const { state, task } = await opened.runTask(written, options);
  const patch = await opened.runDiff(task.id, { run: state.name });
  if (json || patch === "")
    return { data: { run: state.name, task: task.id, diff: patch }, view: () => [`${written} has changed nothing.`] };
  write(patch);
  return undefined;
};

export const logs: Handler<RunChoice & { follow?: boolean }> = async ({
  args: [written = ""],
  options,
  json,
  project,
}) => {
  const opened = await project();
  const { state, task, logFile } = await opened.runTask(written, options);
  const decoder = new StringDecoder("utf8");
  let start = 0;
  for (let isOver = !options.follow; ; await sleep(FOLLOW_MS)) {
    for await (const bytes of !json && existsSync(logFile) ? createReadStream(logFile, { start }) : []) {
      start += bytes.length;
      write(decoder.write(bytes));
    }
    if (isOver) break;
    const run = (await opened.runs()).find((each) => each.state.name === state.name);
    const now = run?.state.tasks.find(({ id }) => id === task.id)?.state ?? "stopped";
    isOver = ["merged", "failed", "stopped"].includes(now) || run?.status === "ended" || run?.status === "interrupted";
  }
  if (start > 0) return undefined;
  const log = existsSync(logFile) ? readFileSync(logFile, "utf8") : "";
  return { data: { run: state.name, task: task.id, log }, view: () => [`${written} has no log on this machine.`] };
};

/** A pipe gets the text as it is, so that a patch still applies. */
function write(text: string): void {
  const stream = process.stdout;
  stream.write(stream.isTTY ? text.replace(/[^\n\t]+/g, (part) => printable(part.replace(/\r$/, ""))) : text);
}
