import { makeIgnoredFolder } from "@squad/git";
import { type AgentWorker, type LiveTeam, startWorker } from "@squad/runtime";
import { startTeamWith } from "@squad/runtime/internal";
import type { Context } from "../context.ts";
import { type ActivityReporter, reportActivity } from "./activity.ts";
import { backlogOf } from "./backlog.ts";
import type { AgentWorkerOptions, StartOptions } from "./part.ts";

export async function startProjectTeam(context: Context, options: StartOptions): Promise<LiveTeam> {
  const project = context.project();
  const team = await project.config();
  makeIgnoredFolder(context.layout.state);
  let activity: ActivityReporter | undefined;
  const live = await startTeamWith(backlogOf(context, options), {
    ...options,
    root: project.root,
    team,
    record: async (label) => (await project.trash()).record(label),
    onActivity: (agent, state) => activity?.report(agent, state),
    onEvent(event): void {
      if (event.type === "spawn") activity?.begin();
      options.onEvent?.(event);
    },
  });
  const close = async (closing?: { signal?: AbortSignal }): Promise<void> => {
    await live.close(closing);
    await activity?.close();
  };
  context.onClose(close);
  // An event, since a warning that is printed past the chat would break up its screen.
  const onWarning = options.onEvent
    ? (message: string): void =>
        options.onEvent?.({ type: "warning", at: new Date().toISOString(), agent: null, message })
    : context.onWarning;
  // Again once the store is open: a project closes things in reverse order, and the last reports need it.
  activity = reportActivity({ ...context, onWarning }, () => context.onClose(close));
  return {
    ask: live.ask.bind(live),
    correct: live.correct.bind(live),
    clear: live.clear.bind(live),
    lockouts: live.lockouts.bind(live),
    unlock: live.unlock.bind(live),
    close,
  };
}

export async function startProjectWorker(context: Context, options: AgentWorkerOptions): Promise<AgentWorker> {
  const team = await context.project().config();
  makeIgnoredFolder(context.layout.state);
  const worker = await startWorker({ ...options, root: context.layout.root, team });
  context.onClose(() => worker.close());
  return worker;
}
