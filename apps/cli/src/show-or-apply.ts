import type { Invocation, Outcome } from "./action.ts";
import type { ApplyOptions } from "./options.ts";
import type { Block } from "./output/blocks.ts";
import { failures, howToApply, howToUndo } from "./output/plan-lines.ts";

/** A plan, or what was done of it: for `--json`, and for people. */
export interface Shown {
  data: { planId: string };
  view(): Block[];
}

interface Applied extends Shown {
  /** What `squad undo` takes. Null if nothing changed, or if it cannot be undone. */
  operation: string | null;
  /** What was left alone. */
  failed: { path: string; message: string }[];
}

interface Planned {
  show(): Promise<Shown & { isEmpty: boolean }>;
  apply(expect: string | undefined): Promise<Applied>;
}

/** The flow of every command with `--apply`: the plan and how to carry it out, or what was done and how to undo it. */
export async function showOrApply({ options, typed }: Invocation<ApplyOptions>, plan: Planned): Promise<Outcome> {
  const closed = (view: Shown["view"], closing: Block[]): Block[] => [
    ...view(),
    ...(closing.length > 0 ? ["", ...closing] : []),
  ];
  if (!options.apply) {
    const { data, view, isEmpty } = await plan.show();
    return {
      data: { ...data, applied: false },
      view: () => closed(view, isEmpty ? [] : howToApply(typed, data.planId)),
    };
  }
  const { data, view, operation, failed } = await plan.apply(options.expect);
  return {
    data: { ...data, applied: true, operation },
    view: () => closed(view, [...failures(failed), ...howToUndo(operation)]),
    failed: failed.length > 0,
  };
}
