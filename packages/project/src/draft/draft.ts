import { createHash } from "node:crypto";
import { decode } from "@squad/formats/internal";
import { readHead } from "@squad/git";
import { isGitMissing } from "@squad/git/internal";
import { parseDuration } from "@squad/hygiene";
import type { Worker } from "@squad/run";
import { commandWorker } from "@squad/team";
import type { Change } from "@squad/undo";
import { createPatch } from "diff";
import type { Context } from "../context.ts";
import { configuredProgramWorker, howToChooseProgram } from "../programs/worker.ts";
import { askAgent } from "./ask-agent.ts";
import { readList } from "./check-list.ts";
import { DraftError } from "./draft-error.ts";
import { changedFiles, type Files, readFiles, replaceFiles } from "./draft-files.ts";
import { type DraftRecord, DraftRecords } from "./draft-records.ts";
import { inDraftWorktree } from "./draft-worktree.ts";
import type { DraftOptions, DraftResult } from "./part.ts";
import { type Subject, subjectOf } from "./subject.ts";

type Write = Extract<Change, { kind: "write" }>;

export async function draft(context: Context, given: string, options: DraftOptions): Promise<DraftResult> {
  const { root } = context.layout;
  const timeout = options.timeout === undefined ? undefined : parseDuration(options.timeout);
  const repository = await context.repository();
  const head = repository && (await readHead(repository));
  if (!repository && (await isGitMissing(root)))
    throw new DraftError(
      "no-repository",
      "A draft is written in a git worktree, and git is not on the PATH. Install it.",
    );
  if (!repository || !head) {
    const fix = repository ? "Make a commit first." : "Run git init, and commit.";
    throw new DraftError("no-repository", `A draft is written in a git worktree, and ${root} has no commit. ${fix}`);
  }
  const subject = await subjectOf(context, given);
  const { path, list } = subject;
  const records = await DraftRecords.open(context);
  const earlier = records.get(path);
  if (options.apply && earlier?.proposed.length) return applyProposed(context, records, earlier);

  const worker = await chooseWorker(context, options);
  const before: Files = readFiles(root, path) ?? new Map();
  const where = { repository, head, draftsFolder: records.folder, path, files: before };
  return inDraftWorktree(context, where, async (place) => {
    for (const spec of specsOutside(subject)) replaceFiles(place.folder, spec, readFiles(root, spec) ?? new Map());
    const signal = options.signal ?? context.signal;
    const asked = askAgent(worker, subject, place, { ...options, signal, timeout });
    const { files, plan, faults, usage } = await asked.finally(() => options.onActivity?.(null));
    for (const fault of faults) context.onWarning?.(fault);
    const writes = [...changedFiles(before, files)].map(
      ([file, content]): Write => ({ kind: "write", path: file, content, expect: digestOf(before.get(file)) }),
    );
    const due = writes.filter(({ expect }) => options.apply || expect === null);
    const waiting = writes.filter((write) => !due.includes(write));
    const written = due.map((write) => write.path);
    records.put({
      path,
      list,
      written: [
        ...new Set([...(earlier?.written ?? []), ...written, ...(due.length > 0 ? specsOutside(subject) : [])]),
      ],
      proposed: waiting.map(({ path: file, expect, content }) => ({
        path: file,
        expect: `${expect}`,
        content: Buffer.from(content).toString("base64"),
      })),
    });
    const operation = await write(context, due, `The agent's files are in ${place.ownFolder}`);
    const proposed = waiting.map(({ path: file }) => ({ path: file, diff: diffOf(file, before, files) }));
    return { path, operation, plan, written, proposed, usage };
  });
}

async function applyProposed(context: Context, records: DraftRecords, record: DraftRecord): Promise<DraftResult> {
  const { path, list, proposed } = record;
  const writes = proposed.map(
    ({ content, ...file }): Write => ({ kind: "write", ...file, content: Buffer.from(content, "base64") }),
  );
  const written = writes.map((each) => each.path);
  const operation = await write(context, writes, "Draft it again, without --apply.");
  records.put({ path, list, written: [...new Set([...record.written, ...written])], proposed: [] });
  const { plan, problem } = await readList(context.layout.root, list);
  if (!plan) throw new DraftError("draft-failed", `${problem} To take the rewrite back: squad undo ${operation}`);
  return { path, operation, plan, written, proposed: [], usage: null };
}

/** As one item, so that all of it is written or none. */
async function write(context: Context, changes: Write[], fix: string): Promise<string | null> {
  if (changes.length === 0) return null;
  const { operation, items } = await (await context.project().trash()).apply({
    label: "team draft",
    items: [{ changes }],
  });
  const [item] = items;
  if (item?.status === "failed") throw new DraftError("draft-outdated", `Nothing was written. ${item.message} ${fix}`);
  return operation;
}

async function chooseWorker(context: Context, { worker, exec, program }: DraftOptions): Promise<Worker> {
  if (worker) return worker;
  if (exec !== undefined) return commandWorker(exec);
  const configured = await configuredProgramWorker(context, { program, verify: "" });
  if (!configured) throw new DraftError("no-worker", `A draft needs an agent. ${howToChooseProgram()}`);
  configured.requirePrograms(["drafter"]);
  return configured;
}

function specsOutside(subject: Subject): string[] {
  return subject.kind === "spec" && !`${subject.spec}/`.startsWith(`${subject.path}/`) ? [subject.spec] : [];
}

function digestOf(bytes: Buffer | undefined): string | null {
  return bytes ? createHash("sha256").update(bytes).digest("hex") : null;
}

function diffOf(path: string, before: Files, after: Files): string {
  const [old = "", drafted = ""] = [before, after].map((files) => decode(files.get(path) ?? Buffer.of()));
  const patch = createPatch(path, old, drafted, undefined, undefined, { stripTrailingCr: true });
  return patch.slice(Math.max(0, patch.indexOf("\n@@") + 1));
}
