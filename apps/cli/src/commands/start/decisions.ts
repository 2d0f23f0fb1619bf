import { parseDuration } from "@squad/hygiene";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, command, good, quiet } from "../../output/blocks.ts";
import { failures } from "../../output/plan-lines.ts";
import { showOrApply } from "../../show-or-apply.ts";
import { decisionTable } from "./views.ts";

const ACTIVE = ".squad/decisions/active.md";
const USUAL_AGE = "90d";

export const list: Handler<object> = async ({ project }) => {
  const decisions = (await (await project()).decisions()).list();
  const view = (): Block[] =>
    decisions.length === 0
      ? [["No decisions yet. Record one: ", command('squad decisions add "<title>"')]]
      : [decisionTable(decisions), "", `${count(decisions.length, "decision")}. Read or edit them in ${ACTIVE}.`];
  return { data: { decisions }, view };
};

export const add: Handler<{ body?: string; author: string }> = async ({ project, args: [title = ""], options }) => {
  const recorded = await (await (await project()).decisions()).add({ title, ...options });
  const view = (): Block[] => [
    recorded.added ? good(`Recorded: ${recorded.decision.title}`) : `Recorded already: ${recorded.decision.title}`,
    `Agents are told on their next turn. Commit ${ACTIVE} to share it.`,
  ];
  return { data: recorded, view };
};

export const merge: Handler<{ dryRun?: boolean }> = async ({ project, options: { dryRun = false } }) => {
  const { merged, skipped } = await (await (await project()).decisions()).mergeInbox({ dryRun });
  const added = count(merged.filter((note) => note.added).length, "decision");
  const closing = (): Block => {
    if (merged.length === 0) return "There is nothing to merge in .squad/decisions/inbox/.";
    if (dryRun) return [`Nothing has changed. To add ${added}: `, command("squad decisions merge")];
    return `Added ${added} to ${ACTIVE}. The files are kept in .squad/.state/merged-inbox/.`;
  };
  const view = (): Block[] => [
    { rows: merged.map(({ file, decision, added }) => [file, added ? decision.title : quiet("recorded already")]) },
    ...failures(skipped.map(({ file, reason }) => ({ path: file, message: reason }))),
    closing(),
  ];
  return { data: { applied: !dryRun, merged, skipped }, view, failed: skipped.length > 0 };
};

export const archive: Handler<ApplyOptions & { olderThan?: string }> = async (invocation) => {
  const { project, args: ids, options } = invocation;
  const age = options.olderThan ?? (ids.length === 0 ? USUAL_AGE : undefined);
  const before = age === undefined ? undefined : new Date(Date.now() - parseDuration(age));
  const log = await (await project()).decisions();
  const plan = log.planArchive({ ids, before });
  const { planId, decisions } = plan;
  const isEmpty = decisions.length === 0;
  const listing: Block = isEmpty
    ? `No decision is dated more than ${age} ago. Name others by id, or give a shorter --older-than.`
    : {
        head: ["DATE", "DECISION", "MOVES TO"],
        rows: decisions.map(({ date, title, file }) => [date ?? "-", title, file]),
      };
  const data = { planId, decisions };
  return showOrApply(invocation, {
    show: async () => ({ data, view: () => [listing], isEmpty }),
    apply: async (expect) => {
      const { operation, items } = await log.applyArchive(plan, { expect });
      const failed = items.filter((item) => item.status === "failed");
      const done = isEmpty ? [listing] : [listing, "", good(`Archived ${count(decisions.length, "decision")}.`)];
      const view = (): Block[] => (failed.length > 0 ? ["Nothing was archived. Run this again."] : done);
      return { data: { ...data, failed }, view, operation, failed };
    },
  });
};
