import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { carryOut } from "../../carry-out.ts";
import { UsageError } from "../../errors.ts";
import type { ApplyOptions } from "../../options.ts";
import { type Block, caution, command, good } from "../../output/blocks.ts";
import { fileTable } from "./file-table.ts";

export const clean: Handler<ApplyOptions & { olderThan?: string }> = async (invocation) => {
  const { args: sessions, options } = invocation;
  const { olderThan } = options;
  if (sessions.length > 0 === (olderThan !== undefined)) {
    throw new UsageError("choose the files either by session id or with --older-than.\nSee: squad progress list");
  }
  const project = await invocation.project();
  const plan = await project.planProgressClean(olderThan === undefined ? { sessions } : { olderThan });
  const { files } = plan;
  const companions = files.flatMap((file) => file.companions);
  const recent = files.filter((file) => !file.stale).length;
  const shown: Block[] = [fileTable(files)];
  if (files.length === 0)
    shown[0] = [`No progress file is older than ${olderThan}. See: `, command("squad progress list")];
  if (companions.length > 0) shown.push("", "With their companions:", ...companions.map((path) => `  ${path}`));
  if (recent > 0 && !options.apply) {
    shown.push("", caution(`${count(recent, "file is", "files are")} under a day old, and may still be in use.`));
  }
  return carryOut(invocation, plan, {
    data: { files },
    shown,
    done: (items) => [good(`Moved ${count(items, "progress file")} to the trash.`)],
  });
};
