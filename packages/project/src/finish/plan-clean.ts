import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { listBranchRefs } from "@squad/git/internal";
import { leftWorktrees } from "@squad/run/internal";
import type { Context } from "../context.ts";
import type { RunCleanPlan, RunLeftovers } from "./part.ts";

const LOG = /\.(log|prompt\.md|review\.md)$/;
const COPIES = /\.(ignored|refused|late)$/;
const OF_A_RUN = /^refs\/(heads|remotes\/[^/]+)\/squad\//;

export async function runFolderOf(context: Context, run: string): Promise<string> {
  return join(await context.sharedFolder(), "runs", run);
}

export async function planRunClean(context: Context): Promise<RunCleanPlan> {
  const repository = await context.repository();
  const ended = repository ? (await context.project().runs()).filter(({ status }) => status === "ended") : [];
  const runs: RunLeftovers[] = [];
  if (repository && ended.length > 0) {
    const refs = await listBranchRefs(repository);
    for (const { state } of ended) {
      const folder = await runFolderOf(context, state.name);
      const names = existsSync(folder) ? readdirSync(folder).sort() : [];
      const left: RunLeftovers = {
        run: state.name,
        worktrees: [],
        logs: names.filter((name) => LOG.test(name)),
        branches: [],
        kept: [],
      };
      const inUse = new Set<string>();
      for (const { top, task } of leftWorktrees(folder)) {
        if (task === null) left.worktrees.push(top);
        else left.kept.push({ name: top, reason: `it holds work on ${task.id} that is on no branch` });
        if (task) inUse.add(task.branch);
      }
      const own = `refs/heads/${state.branch}`;
      for (const { ref, commit, isCheckedOut } of refs.filter(({ ref }) => ref === own || ref.startsWith(`${own}--`))) {
        const name = ref.slice("refs/heads/".length);
        const holders = (await listBranchRefs(repository, commit)).map((holder) => holder.ref);
        const isMerged = holders.some((holder) => !OF_A_RUN.test(holder) || (ref !== own && holder === own));

        if (!isMerged) left.kept.push({ name, reason: "it is not merged" });
        else if (isCheckedOut || inUse.has(name)) left.kept.push({ name, reason: "it is checked out" });
        else left.branches.push({ name, commit });
      }
      for (const name of names.filter((each) => COPIES.test(each)))
        left.kept.push({ name: join(folder, name), reason: "it holds copies of files that no commit has" });
      if ([left.worktrees, left.logs, left.branches, left.kept].some(({ length }) => length > 0)) runs.push(left);
    }
  }
  const going = runs.map(({ kept: _, ...rest }) => rest);
  return { planId: createHash("sha256").update(JSON.stringify(going)).digest("hex").slice(0, 8), runs };
}
