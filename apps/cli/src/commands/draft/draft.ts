import { DraftError, type DraftResult } from "@squad/project";
import { pathArgument, squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import { Refusal } from "../../errors.ts";
import { type Block, bad, command, good, quiet, strong } from "../../output/blocks.ts";
import { isLive, LiveRegion } from "../../output/live.ts";
import { howToUndo } from "../../output/plan-lines.ts";
import { standardError } from "../../output/streams.ts";
import { onStopSignal } from "../../stop-signals.ts";
import { planView } from "../team/plan.ts";
import { typedPath } from "../team/with-team.ts";

interface Options {
  with?: string;
  exec?: string;
  timeout?: string;
  apply?: boolean;
}

export const draft: Handler<Options> = async ({ args: [given = ""], options, json, cwd, project }) => {
  const { with: program, ...rest } = options;
  const live = !json && isLive(standardError()) ? new LiveRegion(standardError()) : undefined;
  const show = (text: string): void => live?.show([[strong("Drafting "), quiet(text)]]);
  const stopping = new AbortController();
  const stopListening = onStopSignal(() => stopping.abort());
  try {
    const result = await (await project()).draft(typedPath(cwd, given), {
      ...rest,
      program,
      signal: stopping.signal,
      onActivity: (activity) => (activity ? show(activity.text) : live?.show([])),
    });
    return { data: result, view: () => view(result, program) };
  } catch (error) {
    throw error instanceof DraftError && error.code === "draft-failed" ? new Refusal(error.code, error.message) : error;
  } finally {
    live?.end();
    stopListening();
  }
};

function view({ path, operation, plan, written, proposed }: DraftResult, program: string | undefined): Block[] {
  const toned = (line: string): Block =>
    line.startsWith("+") ? good(line) : line.startsWith("-") ? bad(line) : quiet(line);
  const target = pathArgument(path);
  const run = squadCommand("team", "run", target, ...(program ? ["--with", program] : []));
  return [
    ...proposed.flatMap((file) => [strong(file.path), ...file.diff.trimEnd().split(/\r?\n/).map(toned), ""]),
    ...(plan.waves.length + plan.blockers.length > 0 ? planView(plan) : ["Every task of it is done."]),
    ...(written.length > 0 ? [good(`Wrote ${written.join(", ")}.`), ...howToUndo(operation)] : []),
    ...(written.length + proposed.length === 0 ? ["The agent found nothing to add."] : []),
    proposed.length > 0
      ? ["To make the changes shown above: ", command(squadCommand("team", "draft", target, "--apply"))]
      : ["Read it, and then: ", command(run)],
  ];
}
