import type { AgentScore, PeriodOptions } from "@squad/team";
import { count } from "@squad/words";
import { type Block, command, quiet, strong } from "../../output/blocks.ts";
import { NO_AGENTS } from "./agent.ts";
import { withTeam } from "./with-team.ts";
import { sessionLine } from "./words.ts";

export const score = withTeam<PeriodOptions>(async (team, { options }) => {
  const scores = await team.score(options);
  const view = (): Block[] => [
    quiet(sessionLine(scores.session)),
    scoreTable(scores.agents),
    strong(`Team total: ${count(scores.dots, "dot")}, ${count(scores.score, "point")}.`),
    scores.agents.length > 0 ? ["For the whole story: ", command("squad team report")] : NO_AGENTS,
  ];
  return { data: scores, view };
});

function scoreTable(agents: AgentScore[]): Block {
  const rows = agents.map(({ name, dots, streaks, ghosts, score }) => [name, dots, streaks, ghosts, score].map(String));
  return { head: ["AGENT", "DOTS", "STREAKS", "GHOSTS", "SCORE"], rows, numeric: [1, 2, 3, 4] };
}
