import type { ProgressFile } from "@squad/progress-hooks";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { type Block, command } from "../../output/blocks.ts";
import { fileTable } from "./file-table.ts";

export const list: Handler<object> = async ({ project }) => {
  const files = await (await project()).progressFiles();
  return { data: { files }, view: () => view(files) };
};

function view(files: ProgressFile[]): Block[] {
  if (files.length === 0) return ["No progress files in docs/plans/. There is nothing to clean."];
  const stale = files.filter((file) => file.stale).length;
  const recent = stale < files.length ? " A recent one may belong to a session that is still running." : "";
  return [
    fileTable(files),
    "",
    `${count(files.length, "progress file")}, ${stale} stale.${recent}`,
    stale > 0
      ? ["To review the stale ones for removal: ", command("squad progress clean --older-than 24h")]
      : ["To remove one: ", command("squad progress clean <session-id>")],
  ];
}
