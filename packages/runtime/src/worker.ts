import type { CompiledAgent, CompiledTeam } from "@squad/config";
import type { Worker, WorkResult } from "@squad/team";
import { Member } from "./agents/member.ts";
import { agentRole } from "./agents/roles.ts";
import { workplaceAt } from "./agents/workplace.ts";
import { Crew, type TeamOptions } from "./crew.ts";
import type { TeamEvent } from "./events.ts";
import { TRYING_AGAIN } from "./sdk/turn.ts";

const LONGEST_ACTIVITY = 200;

export interface AgentWorker extends Worker {
  /** Ends the runtime. */
  close(): Promise<void>;
}

/** Does the tasks of a run with Squad's agents: all in one runtime. */
export async function startWorker(options: TeamOptions): Promise<AgentWorker> {
  const listeners = new Map<string | null, (event: TeamEvent) => void>();
  const crew = await Crew.assemble({
    ...options,
    onEvent(event): void {
      options.onEvent?.(event);
      listeners.get(event.agent)?.(event);
    },
  });
  return {
    async work({ agent: name, folder, prompt, signal, onOutput, onActivity, ...assignment }): Promise<WorkResult> {
      const session = { earlier: assignment.session, onOpen: (id: string): void => assignment.onSession?.(id) };
      // Decisions stay in the folder's inbox, for the run to commit if the task merges.
      const workplace = { ...workplaceAt(crew, folder, false), session };
      const agent = options.team.agents.find((known) => known.name === name) ?? plainAgent(name, options.team);
      const member = new Member(agentRole(agent, workplace), workplace);
      const usage = { inputTokens: 0, outputTokens: 0, costUsd: null };
      listeners.set(name, (event) => {
        const line = describe(event);
        if (line) onOutput(`${line}\n`);
        const kind = event.type === "tool" || event.type === "message" ? event.type : undefined;
        if (line && kind) onActivity?.({ kind, text: line.replace(/\s+/g, " ").slice(0, LONGEST_ACTIVITY) });
        if (event.type === "warning" && event.message.endsWith(TRYING_AGAIN))
          onActivity?.({ kind: "retry", text: event.message });
        if (event.type !== "usage") return;
        usage.inputTokens += event.inputTokens;
        usage.outputTokens += event.outputTokens;
      });
      try {
        const { fault, answer } = await member.work(prompt, { files: new Set(), inboxAuthors: new Map() }, signal);
        await member.reflect(signal);
        if (!fault) return { ok: true, answer, usage };
        const limit = fault.code === "rate-limit" ? { limit: { resetAt: null } } : {};
        return { ok: false, message: crew.mask(fault.message), answer, usage, ...limit };
      } finally {
        await member.close();
        listeners.delete(name);
      }
    },
    close: (): Promise<void> => crew.close(),
  };
}

function plainAgent(name: string, { coordinator: { model }, skills }: CompiledTeam): CompiledAgent {
  return { name, displayName: name, role: "Developer", charter: "", model, tools: ["*"], skills, mcpServers: {} };
}

function describe(event: TeamEvent): string | undefined {
  if (event.type === "message") return event.text.trimEnd();
  if (event.type === "warning" || event.type === "error") return `${event.type}: ${event.message}`;
  if (event.type !== "tool" || event.status === "done") return undefined;
  return event.status === "started" ? `${event.tool} ${event.summary}` : `${event.tool} failed: ${event.message}`;
}
