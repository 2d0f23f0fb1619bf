import { writeFileSync } from "node:fs";
import { messageOf } from "@squad/errors";
import type { Assignment, UsageLimit, WorkActivity, Worker, WorkResult, WorkUsage } from "../worker.ts";
import { type Markers, readMarkers } from "./markers.ts";
import type { TaskLog } from "./task-log.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LONGEST_ACTIVITY = 300;

export interface WorkerCall extends Omit<Assignment, "onOutput" | "onActivity"> {
  log: TaskLog;
  /** Milliseconds. */
  timeout: number | undefined;
  onActivity?: ((activity: WorkActivity) => void) | undefined;
}

/** All of its text is masked. */
export interface WorkerReply {
  /** What went wrong, to follow a subject: "timed out after 2 s." */
  failure: string | null;
  /** The call's signal ended it. */
  interrupted: boolean;
  limit: UsageLimit | null;
  markers: Markers;
  /** The end of all that it logged. */
  output: string;
  usage: WorkUsage | null;
}

/** Hands a worker or a reviewer its prompt, under the timeout, and reads what it reports. */
export async function callWorker(
  worker: Worker,
  { log, timeout, onActivity, ...call }: WorkerCall,
): Promise<WorkerReply> {
  writeFileSync(call.promptFile, call.prompt);
  const variables = { SQUAD_PROMPT_FILE: call.promptFile, SQUAD_TASK_ID: call.task, SQUAD_AGENT: call.agent };
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = timeout === undefined ? undefined : setTimeout(stop, Math.min(timeout, LONGEST_TIMER_MS));
  call.signal.addEventListener("abort", stop);
  let result: WorkResult;
  try {
    call.signal.throwIfAborted();
    result = await worker.work({
      ...call,
      environment: { ...call.environment, ...variables },
      signal: controller.signal,
      onOutput: log.write,
      onActivity: ({ kind, text }) => onActivity?.({ kind, text: log.clean(text).slice(0, LONGEST_ACTIVITY) }),
    });
  } catch (error) {
    result = { ok: false, message: messageOf(error) };
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener("abort", stop);
  }
  const output = log.tail();
  const interrupted = call.signal.aborted;
  const usage = result.usage ?? null;
  // A command may well exit with 0 when it is told to stop.
  if (controller.signal.aborted) {
    const failure = interrupted ? "was stopped." : `timed out after ${(timeout ?? 0) / 1000} s.`;
    return { failure, interrupted, limit: null, markers: readMarkers(""), output, usage };
  }
  const markers = readMarkers(result.answer === undefined ? output : log.clean(result.answer));
  if (result.ok) return { failure: null, interrupted, limit: null, markers, output, usage };
  const failure = `failed: ${log.clean(result.message).replace(/\.?$/, ".")}`;
  return { failure, interrupted, limit: result.limit ?? null, markers, output, usage };
}
