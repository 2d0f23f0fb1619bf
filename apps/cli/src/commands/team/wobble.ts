import type { AgentDrift, PeriodOptions } from "@squad/team";
import { some } from "@squad/words";
import { type Block, command } from "../../output/blocks.ts";
import { withTeam } from "./with-team.ts";
import { toned } from "./words.ts";

export const wobble = withTeam<PeriodOptions>(async (team, { options }) => {
  const { agents } = await team.wobble(options);
  return { data: { agents }, view: () => view(agents), failed: agents.some(({ verdict }) => verdict === "DRIFT") };
});

function view(agents: AgentDrift[]): Block[] {
  if (agents.length === 0) {
    return [["No agent has a workspace. To give it one: ", command("squad agent register <name> --workspace <dir>")]];
  }
  const rows = agents.map(({ name, driftFiles, specsChanged, uncommitted, verdict }) => [
    name,
    ...[driftFiles.length, specsChanged.length, uncommitted].map(String),
    toned(verdict),
  ]);
  return [
    { head: ["AGENT", "DRIFT FILES", "SPECS CHANGED", "UNCOMMITTED", "VERDICT"], rows, numeric: [1, 2, 3] },
    ...agents.flatMap(explain),
    agents.some(({ verdict }) => verdict === "DRIFT")
      ? ["Move those changes, or declare all the task's files: ", command("squad task update <id> --file <glob>…")]
      : ["To sum up the session: ", command("squad team report")],
  ];
}

function explain({ name, task, workspace, driftFiles, verdict }: AgentDrift): Block[] {
  // An agent of a run has no workspace, and its drift is that of all its tasks.
  const where = workspace === null ? "outside its tasks" : task ? `outside ${task}` : "with no task";
  if (verdict === "DRIFT") return [`${name}, ${where}: ${some(driftFiles, 10)}`];
  return verdict === "OK" ? [] : [`${name}: its task declares no files, or ${workspace} is not a git worktree.`];
}
