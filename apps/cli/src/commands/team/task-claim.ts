import { some, squadCommand } from "@squad/words";
import { type Block, caution, command, good } from "../../output/blocks.ts";
import { withTeam } from "./with-team.ts";
import { facts } from "./words.ts";

export const claim = withTeam<{ agent: string; force?: boolean }>(async ({ tasks }, { args: [id], options }) => {
  const { task, overlaps } = await tasks.claim({ ...options, id });
  const view = (): Block[] => [
    good(`${options.agent} claimed ${task.id}: ${task.title}`),
    facts([
      ["spec", task.spec],
      ["files", some(task.files, 20)],
    ]),
    ...overlaps.map((held) => caution(`${held.agent ?? "Someone"} also holds ${some(held.files)}, for ${held.task}.`)),
    ["When it is done: ", command(squadCommand("task", "close", task.id, "--agent", options.agent))],
  ];
  return { data: { task, overlaps }, view };
});

export const close = withTeam<{ agent?: string }>(async ({ tasks }, { args: [id = ""], options }) => {
  const task = await tasks.close(id, options);
  const next = options.agent
    ? [" To take the next task: ", command(squadCommand("task", "claim", "--agent", options.agent))]
    : [" To see what can start: ", command("squad task list --ready")];
  return { data: { task }, view: () => [[good(`Closed ${id}.`), ...next]] };
});

export const reopen = withTeam(async ({ tasks }, { args: [id = ""] }) => {
  const task = await tasks.reopen(id);
  const next = command("squad task list --ready");
  return { data: { task }, view: () => [[good(`${id} is open.`), " To see what can start: ", next]] };
});
