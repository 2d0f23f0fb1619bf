import { parseDuration } from "@squad/hygiene";
import type { OperationSummary } from "@squad/undo";
import { count, squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, command, good, quiet, type Span } from "../../output/blocks.ts";
import { showOrApply } from "../../show-or-apply.ts";

export const list: Handler<object> = async ({ args, project }) => {
  const trash = await (await project()).trash();
  const operations = args.length > 0 ? (await trash.planEmpty({ operations: args })).operations : await trash.list();
  const view = (): Block[] => {
    const [first] = operations;
    if (!first) return ["The trash is empty. What a command removes or rewrites with --apply is kept here."];
    if (args.length > 0) {
      const next = first.state === "undone" ? ["trash", "empty"] : ["undo"];
      const lead = first.state === "undone" ? "To delete it for good: " : "To take it back: ";
      return [table(operations), "", ...first.paths, "", [lead, command(squadCommand(...next, first.operation))]];
    }
    return [
      table(operations),
      ["To take one back: ", command("squad undo <operation>")],
      [`To free ${sizeOf(operations)}: `, command("squad trash empty")],
    ];
  };
  return { data: { operations }, view };
};

export const empty: Handler<ApplyOptions & { olderThan?: string }> = async (invocation) => {
  const { args, options, project } = invocation;
  const olderThan = options.olderThan === undefined ? undefined : parseDuration(options.olderThan);
  const trash = await (await project()).trash();
  const plan = await trash.planEmpty({ olderThan, operations: args.length > 0 ? args : undefined });
  const { operations } = plan;
  const isEmpty = operations.length === 0;
  const nothing: Block[] = [["There is nothing to delete. To see what is kept: ", command("squad trash list")]];
  const warning = `This deletes ${count(operations.length, "operation")} (${sizeOf(operations)}) for good. It cannot be undone.`;
  return showOrApply(invocation, {
    show: async () => ({
      data: plan,
      view: () => (isEmpty ? nothing : [table(operations), caution(warning)]),
      isEmpty,
    }),
    apply: async (expect) => {
      const { emptied, failed } = await trash.empty(plan, { expect });
      const gone = new Set(emptied);
      const freed = sizeOf(operations.filter(({ operation }) => gone.has(operation)));
      const done: Block[] = [
        good(`Deleted ${count(emptied.length, "operation")} for good, which freed ${freed}.`),
        ["To see what is left: ", command("squad trash list")],
      ];
      return {
        data: { ...plan, emptied, failed },
        view: () => (isEmpty ? nothing : done),
        operation: null,
        failed: failed.map(({ operation, message }) => ({ path: operation, message })),
      };
    },
  });
};

function table(operations: OperationSummary[]): Block {
  const elsewhere = operations.some(({ worktree }) => worktree !== null);
  return {
    head: ["Operation", "When", "What", "Paths", "Size", "State", ...(elsewhere ? ["Worktree"] : [])],
    numeric: [3, 4],
    rows: operations.map((summary) => [
      summary.operation,
      localTime(summary.at),
      summary.label,
      String(summary.paths.length),
      sizeOf([summary]),
      stateOf(summary),
      ...(elsewhere ? [summary.worktree ?? "this one"] : []),
    ]),
  };
}

function stateOf({ state }: OperationSummary): Span {
  if (state === "applied") return state;
  return state === "undone" ? quiet(state) : caution(state);
}

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

function sizeOf(operations: OperationSummary[]): string {
  const bytes = operations.reduce((sum, operation) => sum + operation.bytes, 0);
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
