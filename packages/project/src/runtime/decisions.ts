import {
  type ArchivePlan,
  type Decision,
  type DecisionLog,
  type InboxMerge,
  type NewDecision,
  openDecisionLog,
  type Recorded,
} from "@squad/decisions";
import { makeIgnoredFolder } from "@squad/git";
import { type ApplyResult, type ChangePlan, planId } from "@squad/undo";
import type { Context } from "../context.ts";

export interface ArchiveOptions {
  /** These decisions, whatever their age. */
  ids?: string[];
  /** Those dated before this day. */
  before?: Date;
}

export interface DecisionArchive {
  planId: string;
  decisions: ArchivePlan["decisions"];
  changes: ChangePlan;
}

/** `.squad/decisions/`. It works with no config and without the Copilot SDK. */
export interface Decisions {
  list(): Decision[];
  add(decision: NewDecision): Promise<Recorded>;
  mergeInbox(options?: { dryRun?: boolean }): Promise<InboxMerge>;
  planArchive(options: ArchiveOptions): DecisionArchive;
  applyArchive(plan: DecisionArchive, options?: { expect?: string | undefined }): Promise<ApplyResult>;
}

export function openDecisions(context: Context): Decisions {
  const { root, state: stateFolder } = context.layout;
  const project = context.project();
  const log = openDecisionLog({ root, stateFolder });

  async function forWriting(): Promise<DecisionLog> {
    const scrub = project.hasConfig() ? (await project.config()).hooks.piiScrubbing : true;
    makeIgnoredFolder(stateFolder);
    return openDecisionLog({ root, stateFolder, scrub });
  }

  return {
    list: (): Decision[] => log.list(),
    add: async (decision): Promise<Recorded> => (await forWriting()).add(decision),
    mergeInbox: async (options): Promise<InboxMerge> => (await forWriting()).mergeInbox(options),
    planArchive(options): DecisionArchive {
      const { decisions, writes } = log.planArchive(options);
      const steps = writes.map((write) => ({ kind: "write" as const, ...write }));
      const changes = { label: "decisions archive", items: steps.length > 0 ? [{ changes: steps }] : [] };
      return { planId: planId(changes), decisions, changes };
    },
    async applyArchive({ changes }, { expect } = {}): Promise<ApplyResult> {
      const trash = await project.trash();
      if (changes.items.length === 0) return trash.apply(changes, { expect });
      makeIgnoredFolder(stateFolder);
      return log.whileLocked(() => trash.apply(changes, { expect }));
    },
  };
}
