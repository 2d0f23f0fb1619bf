import type { PeriodOptions, TeamReport } from "@squad/team";
import { count, lasting, shortener, some } from "@squad/words";
import { type Block, command, strong } from "../../output/blocks.ts";
import { runView } from "./run-view.ts";
import { withTeam } from "./with-team.ts";
import { facts, sessionLine } from "./words.ts";

export const report = withTeam<PeriodOptions>(async (team, { options }) => {
  const result = await team.report(options);
  return { data: result, view: () => view(result) };
});

function view(report: TeamReport): Block[] {
  const { session, agents, tasks, drift, blockers } = report;
  const short = shortener(tasks.map(({ id }) => id));
  const left = tasks.filter(({ status }) => status !== "closed").map(({ id }) => short(id));
  const incidents = drift.map(({ agent, files }) => `${agent}: ${some(files, 2)}`);
  const counted = (items: string[]): string => (items.length > 0 ? `${items.length} (${some(items, 6)})` : "0");
  return [
    strong(sessionLine(session)),
    facts([
      ["duration", lasting(report.durationMs)],
      ["agents", counted(agents.map(({ name }) => name))],
      ["tasks completed", `${report.completed}/${report.total}`],
      ["tasks left", some(left, 6)],
      ["tasks created", String(report.created)],
      ["drift incidents", counted(incidents)],
      ["blockers hit", blockers > 0 ? `${blockers} (${report.blockersResolved} resolved)` : "0"],
      ["score", count(report.score, "point")],
    ]),
    ...runView(report.run),
    left.length > 0
      ? ["To see what can start: ", command("squad task list --ready")]
      : ["To plan what comes next: ", command("squad team plan <target>")],
  ];
}
