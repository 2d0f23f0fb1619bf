import type { ReviewResult } from "../loop/jobs.ts";
import { setbacks } from "../loop/setbacks.ts";
import { addUsage } from "../state/state.ts";
import type { Worker, WorkUsage } from "../worker.ts";
import { callWorker, type WorkerCall, type WorkerReply } from "./call-worker.ts";

/** Asks a reviewer until it answers, `tries` times at most. */
export async function performReview(reviewer: Worker, call: WorkerCall, tries: number): Promise<ReviewResult> {
  let usage: WorkUsage | null = null;
  for (let count = 1; ; count++) {
    call.log.heading(`review, by ${call.agent}`);
    const reply = await callWorker(reviewer, call);
    if (reply.usage) usage = addUsage(usage, reply.usage);
    const verdict = verdictOf(call.agent, reply);
    if (verdict.kind !== "none" || reply.interrupted || count >= tries) return { verdict, usage };
  }
}

function verdictOf(reviewer: string, { limit, markers, failure, output }: WorkerReply): ReviewResult["verdict"] {
  if (limit) return { kind: "limit", resetAt: limit.resetAt };
  if (markers.changes !== null) return { kind: "changes", setback: setbacks.changes(reviewer, markers.changes) };
  if (markers.approves && !failure) return { kind: "approved" };
  return { kind: "none", setback: setbacks.noVerdict(reviewer, failure ?? "gave no verdict.", output) };
}
