import type { VNode } from "preact";
import type { Team } from "../data.ts";
import { Card, Section, Tile } from "../parts/layout.tsx";
import { Paged } from "../parts/paged.tsx";
import { figure, lasting, some, when } from "../words.ts";
import { PlanGraph } from "./plan-graph.tsx";
import { PostMortem } from "./post-mortem.tsx";
import { taskLookup } from "./tasks.ts";
import { Timelines } from "./timelines.tsx";

export function TeamSection({ team }: { team: Team }): VNode {
  const { session, completed, total, blockers, driftIncidents } = team;
  const taskOf = taskLookup(team);
  const lead = session
    ? `Session ${session.id}, on ${some(session.targets)}. From ${when(session.startedAt)}${session.endedAt ? ` to ${when(session.endedAt)}` : ", and still open"}.`
    : "All that has happened so far. No plan has been applied.";
  return (
    <Section title="Team" lead={lead}>
      <div class="tiles">
        <Tile
          value={`${figure(completed)}/${figure(total)}`}
          label="tasks completed"
          tone={completed === total ? "good" : "info"}
        />
        <Tile value={lasting(team.durationMs)} label={session?.endedAt ? "in all" : "so far"} />
        <Tile value={figure(team.score)} label="points" />
        <Tile
          value={`${figure(team.blockersResolved)}/${figure(blockers)}`}
          label="blockers resolved"
          tone={blockers > team.blockersResolved ? "caution" : undefined}
        />
        <Tile
          value={figure(driftIncidents)}
          label={driftIncidents === 1 ? "drift incident" : "drift incidents"}
          tone={driftIncidents > 0 ? "caution" : undefined}
        />
      </div>
      {team.waves.length > 0 && <PlanGraph waves={team.waves} taskOf={taskOf} />}
      {team.timelines.length > 0 && <Timelines timelines={team.timelines} taskOf={taskOf} />}
      <div class="halves">
        <Scores agents={team.agents} />
        <PostMortem team={team} taskOf={taskOf} />
      </div>
    </Section>
  );
}

function Scores({ agents }: { agents: Team["agents"] }): VNode {
  return (
    <Card title="Scores">
      <Paged items={agents} noun="scores">
        {(shown): VNode => (
          <table aria-label="Scores">
            <thead>
              <tr>
                <th>Agent</th>
                {["Dots", "Streaks", "Ghosts", "Score"].map((name) => (
                  <th key={name} class="number">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ name, dots, streaks, ghosts, score }) => (
                <tr key={name}>
                  <td>{name}</td>
                  <td class="number">{figure(dots)}</td>
                  <td class="number">{figure(streaks)}</td>
                  <td class="number">{figure(ghosts)}</td>
                  <td class="number">
                    <strong>{figure(score)}</strong>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      <p class="empty">
        A dot is a closed task, for 3 points. A ghost is a blocker overcome, for 6. A streak is three dots in a row
        without getting stuck.
      </p>
    </Card>
  );
}
