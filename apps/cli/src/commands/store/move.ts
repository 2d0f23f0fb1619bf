import type { StoreMove } from "@squad/project";
import type { Handler } from "../../action.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, command, good } from "../../output/blocks.ts";
import { showOrApply } from "../../show-or-apply.ts";
import { contentsOf, placeOf } from "./words.ts";

export const move: Handler<ApplyOptions> = async (invocation) => {
  const [target] = invocation.args;
  const project = await invocation.project();
  return showOrApply(invocation, {
    show: async () => {
      const plan = await project.planStoreMove(target);
      return { data: plan, view: () => planView(plan), isEmpty: false };
    },
    apply: async (expect) => {
      const done = await project.moveStore(target, { expect });
      const switched = (await project.describeStore()).location === done.to.location;
      return { data: done, view: () => doneView(done, switched), operation: null, failed: [] };
    },
  });
};

function planView({ from, to }: StoreMove): Block[] {
  const holdsSomething = Object.values(to.records).some((count) => count > 0);
  return [
    `Move ${contentsOf(from)}`,
    `  from ${placeOf(from)}`,
    `  to   ${placeOf(to)}`,
    "The source is kept, and can then only be read.",
    ...(holdsSomething && !from.moved ? [caution(`What the target holds (${contentsOf(to)}) is set aside.`)] : []),
  ];
}

function doneView({ from, to, keptAs }: StoreMove, switched: boolean): Block[] {
  const next: Block =
    to.kind === "sqlite"
      ? "To use them, remove registry.url from the config and unset SQUAD_REGISTRY_URL."
      : "To use them, set registry.url in the config, or SQUAD_REGISTRY_URL, to that server on every machine.";
  return [
    good(`Moved ${contentsOf(from)}, and checked the copy.`),
    `They are now in ${placeOf(to)}.`,
    ...(keptAs ? [`What it held before is still in it, as the project ${keptAs}.`] : []),
    `${placeOf(from)} is kept, and can only be read.`,
    switched ? ["To see them: ", command("squad task list")] : next,
  ];
}
