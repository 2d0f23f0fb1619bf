import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { folderOf } from "@squad/paths";
import type { Worker, WorkUsage } from "@squad/run";
import { addUsage, callWorker, TaskLog } from "@squad/run/internal";
import type { Plan } from "@squad/team";
import { faultsOf, readList } from "./check-list.ts";
import { DraftError } from "./draft-error.ts";
import { type Files, readFiles } from "./draft-files.ts";
import type { DraftingPlace } from "./draft-worktree.ts";
import type { DraftOptions } from "./part.ts";
import { draftPrompt } from "./prompt.ts";
import type { Subject } from "./subject.ts";

const MOST_CALLS = 3;

export interface Drafted {
  files: Files;
  plan: Plan;
  /** The minor faults that are left. */
  faults: string[];
  usage: WorkUsage | null;
}

/** Calls the agent until its list reads well, or it has had all its tries. */
export async function askAgent(
  worker: Worker,
  subject: Subject,
  { folder, environment, ownFolder }: DraftingPlace,
  {
    signal = new AbortController().signal,
    timeout,
    onActivity,
  }: Pick<DraftOptions, "signal" | "onActivity"> & { timeout: number | undefined },
): Promise<Drafted> {
  const { path, list } = subject;
  const draftFolder = path === list ? folderOf(list) || "." : path;
  mkdirSync(join(folder, draftFolder), { recursive: true });
  const before = subject.kind === "list" ? await readList(folder, list) : null;
  const log = new TaskLog([join(ownFolder, "draft.log")], (text) => onActivity?.({ kind: "message", text }));
  const failed = (cause: string): DraftError =>
    new DraftError(
      "draft-failed",
      `${log.clean(cause)}\nNothing was written to your checkout. The agent's log and files are in ${ownFolder}`,
    );
  let [usage, session, faults]: [WorkUsage | null, string | undefined, string[]] = [null, undefined, []];
  for (let attempt = 1; ; attempt++) {
    log.heading(`attempt ${attempt}`);
    if (attempt === 1) onActivity?.({ kind: "message", text: path });
    const reply = await callWorker(worker, {
      task: "draft",
      agent: "drafter",
      folder,
      environment: { ...environment, SQUAD_DRAFT_DIR: draftFolder },
      prompt: draftPrompt(subject, draftFolder, faults),
      promptFile: join(ownFolder, "prompt.md"),
      attempt,
      session,
      onSession: (named) => {
        session = named;
      },
      signal,
      log,
      timeout,
      onActivity,
    });
    if (reply.usage) usage = addUsage(usage, reply.usage);
    if (reply.limit)
      throw failed(
        `The agent has reached a usage limit. Try again ${reply.limit.resetAt ? `after ${reply.limit.resetAt}` : "later"}.`,
      );
    if (reply.failure)
      throw failed(`The agent ${reply.failure} ${reply.output.trim().split("\n").at(-1)?.slice(0, 300)}`.trim());
    if (reply.markers.question)
      throw failed(`The agent asks: ${reply.markers.question}\nDraft again, with the answer in your idea or spec.`);
    const files = readFiles(folder, path);
    const reading = await readList(folder, list);
    const { fatal, minor } = faultsOf(list, reading, before);
    if (!files) fatal.push(`${path} holds far more than a spec and a list. Remove the rest.`);
    else if (reading.plan && !files.has(list)) fatal.push(`${list} must be a plain file, and is reached by a link.`);
    faults = [...fatal, ...minor];
    const isLast = attempt === MOST_CALLS;
    if (files && reading.plan && fatal.length === 0 && (isLast || minor.length === 0))
      return { files, plan: reading.plan, faults, usage };
    if (isLast)
      throw failed(
        `After ${MOST_CALLS} tries the agent's list still has faults:\n${fatal.map((fault) => `  ${fault}`).join("\n")}`,
      );
    onActivity?.({ kind: "retry", text: `Sent back: ${log.clean(faults[0] ?? "")}` });
  }
}
