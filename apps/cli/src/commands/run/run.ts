import { openProject, type ProjectRunOptions } from "@squad/project";
import type { Handler } from "../../action.ts";
import { standardError } from "../../output/streams.ts";
import { onStopSignal } from "../../stop-signals.ts";
import { typedPath } from "../team/with-team.ts";
import { RunProgress } from "./progress.ts";
import { summary } from "./summary.ts";

export const run: Handler<ProjectRunOptions> = async ({ args, options, json, cwd, typed, warn }) => {
  const progress = json ? undefined : new RunProgress(standardError());
  // Opened here, so that warnings go above the live lines and not through them.
  const onWarning = (message: string): void => (progress ? progress.above(() => warn(message)) : warn(message));
  const project = await openProject(cwd, { onWarning });
  const stopping = new AbortController();
  const stop = (): void => {
    if (!stopping.signal.aborted) progress?.say("Stopping the workers, and committing what they have done.");
    stopping.abort();
  };
  const stopListening = onStopSignal(stop);
  progress?.begin(project, stop);
  try {
    const targets = cwd === project.root ? args : args.map((target) => typedPath(cwd, target));
    const result = await project.run(targets, {
      ...options,
      attended: Boolean(process.stdin.isTTY && process.stderr.isTTY),
      signal: stopping.signal,
      onEvent: progress?.showOutput,
      onLogEvent: progress?.show,
    });
    const failed = result.tasks.some(({ status }) => status !== "merged");
    return { data: result, view: () => summary(result, typed, progress?.run), failed };
  } finally {
    progress?.end();
    // Still guarded, or a late Ctrl-C would cost the summary.
    await project.close();
    stopListening();
  }
};
