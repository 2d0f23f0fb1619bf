import type { VNode } from "preact";
import { Card, Next, Section, Tile } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paged.tsx";
import { TaskGraph } from "../../runs/task-graph.tsx";
import { cost, count, figure, lasting, resumeCommand, some, when } from "../../words.ts";
import type { Team } from "../data.ts";
import { PostMortem } from "./post-mortem.tsx";
import { TaskLine } from "./task-line.tsx";
import { taskLookup } from "./tasks.ts";
import { Timelines } from "./timelines.tsx";

const RUN_WORDS = {
  running: "Its run was still going when this was written.",
  paused: "Its run was paused when this was written.",
  ended: "Its run has ended.",
  interrupted: "Its run was interrupted, and its process is gone.",
};

export function TeamSection({ team }: { team: Team }): VNode {
  const { completed, total, blockers, driftIncidents, outcome, waves, until } = team;
  const taskOf = taskLookup(team);
  const failed = outcome?.tasks.filter(({ state }) => state === "failed") ?? [];
  const blocked = new Set(failed.flatMap(({ blocks }) => blocks)).size;
  const spent = cost(outcome?.usage?.costUsd);
  const size = `${count(waves.flat().length, "task")} in ${count(waves.length, "wave")}`;
  return (
    <Section title="Team" lead={leadOf(team)}>
      <div class="tiles">
        <Tile
          value={`${figure(completed)}/${figure(total)}`}
          label="tasks completed"
          tone={completed === total ? "good" : "info"}
        />
        {failed.length > 0 && (
          <Tile
            value={figure(failed.length)}
            label={blocked > 0 ? `failed, blocking ${figure(blocked)}` : "failed"}
            tone="bad"
          />
        )}
        <Tile value={lasting(team.durationMs)} label={until ? "in all" : "so far"} />
        {spent && <Tile value={spent} label="spent" />}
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
      {outcome && until && completed < total && (
        <Next purpose="To go on, with any --exec or --verify that it had" line={resumeCommand(outcome.targets)} />
      )}
      {waves.length > 0 && (
        <Card title="Plan" aside={<span class="muted">{size}</span>}>
          <TaskGraph waves={waves} taskOf={taskOf} detailOf={(id): VNode => <TaskLine task={taskOf(id)} />} />
        </Card>
      )}
      {team.bars.length > 0 && <Timelines bars={team.bars} taskOf={taskOf} />}
      <div class="halves">
        <PostMortem team={team} taskOf={taskOf} />
        <Scores agents={team.agents} />
      </div>
    </Section>
  );
}

function leadOf({ session, asked, outcome, until }: Team): string {
  if (!session && asked) return `No session was open at ${when(asked)} or later. This is what has happened since then.`;
  if (!session) return "All that has happened so far. No plan has been applied.";
  const period = `From ${when(session.startedAt)}${until ? ` to ${when(until)}` : outcome ? "" : ", and still open"}.`;
  return `Session ${session.id}, on ${some(session.targets)}. ${period} ${outcome ? RUN_WORDS[outcome.status] : ""}`;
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
