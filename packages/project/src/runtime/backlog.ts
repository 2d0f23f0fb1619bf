import { type Backlog, COORDINATOR } from "@squad/runtime/internal";
import type { Plan, RunResult } from "@squad/team";
import { count, squadCommand } from "@squad/words";
import type { Context } from "../context.ts";
import type { StartOptions } from "./part.ts";

const MOST_LINES = 200;

/** What the coordinator can do with the project's tasks, through the same calls as the commands. */
export function backlogOf(context: Context, { allowShell, confirm, onWork, run }: StartOptions): Backlog {
  const project = context.project();
  const planOf = async (targets: string[]): Promise<Plan> => {
    const plan = await (await project.team()).plan(targets);
    await onWork?.({ type: "planned", plan });
    return plan;
  };
  return {
    async list(filter): Promise<string> {
      const tasks = await (await project.team()).tasks.list(filter);
      const wanted = filter.status ? tasks : tasks.filter(({ status }) => status !== "closed");
      return (
        atMost(wanted.map(({ id, status, type, title }) => `${id} (${status} ${type}): ${title}`)) || "There are none."
      );
    },
    add: async (task) => `Added as ${(await (await project.team()).tasks.add(task)).id}.`,
    async draft(ideaOrPath, signal): Promise<string> {
      const { configuredProgramWorker } = await import("../programs/worker.ts");
      const worker = (await configuredProgramWorker(context, {}))
        ? undefined
        : await project.agentWorker({ allowShell });
      const onActivity = (activity: { text: string } | null): void =>
        void onWork?.({ type: "drafting", activity: activity?.text ?? null });
      const draft = await project.draft(ideaOrPath, { worker, signal, onActivity }).finally(() => worker?.close());
      await onWork?.({ type: "drafted", draft });
      const waiting = `Changes to files that exist wait for the user to run: ${squadCommand("team", "draft", draft.path, "--apply")}\n`;
      return `The draft is ${draft.path}.\n${draft.proposed.length > 0 ? waiting : ""}${describePlan(draft.plan)}`;
    },
    plan: async (targets) => describePlan(await planOf(targets)),
    async run(targets, { resume, signal }): Promise<string> {
      const plan = await planOf(targets);
      if (plan.waves.length === 0 && !resume) return `Nothing can start.\n${describePlan(plan)}`;
      const flags = [...(resume ? ["--resume"] : []), ...(allowShell ? ["--allow-shell"] : [])];
      const command = squadCommand("team", "run", ...targets, ...flags);
      if (!confirm)
        throw new Error(`A run needs the user's consent, and there is no terminal to ask in. They can run: ${command}`);
      if (!(await confirm({ agent: COORDINATOR, command, signal })) || signal.aborted)
        throw new Error("The user declined this run.");
      return describeRun(await (run ?? project.run)(targets, { resume, allowShell, signal }));
    },
  };
}

function describePlan({ waves, blocked }: Plan): string {
  const tasks = waves.flatMap((wave, index) => wave.map(({ id, title }) => `Wave ${index + 1}: ${id} ${title}`));
  return atMost([
    `${count(tasks.length, "task")} in ${count(waves.length, "wave")}.`,
    ...tasks,
    ...blocked.map((id) => `Blocked: ${id}`),
  ]);
}

function describeRun({ branch, tasks, followUps }: RunResult): string {
  const left = tasks.filter(({ status }) => status !== "merged");
  if (!branch) return "Nothing could start.";
  return atMost([
    `${tasks.length - left.length} of ${count(tasks.length, "task")} merged into the branch ${branch}. The user's checkout is unchanged, and they have been told how to merge.`,
    ...left.map(({ id, status, question, reason }) => `${id} ${status}: ${question ?? reason ?? ""}`),
    ...followUps.map(({ title }) => `Added as an open task: ${title}`),
  ]);
}

function atMost(lines: string[]): string {
  const more = lines.length > MOST_LINES ? [`(${lines.length - MOST_LINES} more)`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].join("\n");
}
