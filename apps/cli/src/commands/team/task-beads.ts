import { resolve } from "node:path";
import { count } from "@squad/words";
import { command, good } from "../../output/blocks.ts";
import { withTeam } from "./with-team.ts";

export const importTasks = withTeam(async ({ tasks }, { args: [file = ""], cwd }) => {
  const result = await tasks.import(resolve(cwd, file));
  const tally = `${count(result.added, "record")} added, ${result.updated} updated, ${result.unchanged} unchanged.`;
  return { data: result, view: () => [[good(tally), " To see what can start: ", command("squad task list --ready")]] };
});

export const exportTasks = withTeam(async ({ tasks }, { json }) => {
  const records = await tasks.export();
  if (json) return { data: { records }, view: () => [] };
  process.stdout.write(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return undefined;
});
