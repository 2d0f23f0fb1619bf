import type { CompiledAgent, CompiledTeam } from "@squad/config";
import type { Decision } from "@squad/decisions";
import { ACTIVE, renderEntry } from "@squad/decisions/internal";
import { MEMORY_BUDGET, newestPart } from "./memory.ts";

/** In characters, for a model with the usual context. All but the charter shrink for a smaller one. */
const BUDGETS = { charter: 40_000, rules: 16_000, briefing: 8000, memory: MEMORY_BUDGET, decisions: 32_000 };
const USUAL_CONTEXT = 128_000;

export interface Knowledge {
  team: CompiledTeam;
  folder: string;
  /** The project's `AGENTS.md`. */
  rules: string;
  decisions: { text: string; all: Decision[] };
}

export interface SystemMessage {
  content: string;
  /** What did not fit, in the words that the model was told. */
  leftOut: string[];
}

export function agentMessage(agent: CompiledAgent, memory: string, knowledge: Knowledge): SystemMessage {
  const { team } = knowledge;
  const message = new MessageBuilder(knowledge);
  message.add(
    "Who you are",
    `You are ${label(agent)} in the team ${JSON.stringify(team.name)}. Your last message is your report: say what you did and what is left.
Call record_decision for a choice that the others must follow, remember for what you will need next time, and review when you judge another agent's work. Those tools replace any instruction to write under .squad/, which you cannot do.
The others:
${roster(team.agents.filter((other) => other !== agent)) || "(none)"}`,
  );
  message.addStart("Your charter", agent.charter, BUDGETS.charter, `.squad/agents/${agent.name}/charter.md`);
  const skills = agent.skills.map(({ name, description }) => `- ${name}: ${description}`).join("\n");
  message.add("Your skills", skills && `Load one with the skill tool before you do work that it covers.\n${skills}`);
  const recent = newestPart(memory, message.scaled(BUDGETS.memory));
  const cut = recent === memory ? "" : message.omit(`the older part of .squad/.state/agents/${agent.name}/memory.md`);
  message.add("Your memory", recent + cut);
  return message.finish();
}

export function coordinatorMessage(knowledge: Knowledge, hasBacklog: boolean): SystemMessage {
  const { name, agents, coordinator } = knowledge.team;
  const message = new MessageBuilder(knowledge);
  message.add(
    "Who you are",
    `You coordinate the software team ${JSON.stringify(name)}. You can read files, but cannot write them or run commands.
Answer a simple question yourself. Hand all other work to agents with delegate. An agent sees nothing of this conversation, so give it the whole task, and name the files that it should change.
Make independent delegations in one reply, so that they run in parallel, and keep them to different files. When a review rejects work, give the revision to another agent than its author.
Call record_decision when the user states a lasting rule. The user has seen the agents' answers: close with a short summary, and say plainly what failed.
The agents:
${roster(agents)}`,
  );
  if (hasBacklog) {
    message.add(
      "Larger work",
      `Delegate a small change. For a feature of several tasks, call draft_tasks and then run_tasks with the path that it gives: each task is done in a git worktree and merged into a new branch, and the user's checkout stays as it is. Note work for later with add_task.
run_tasks asks the user itself. If they decline, neither call it again nor delegate that work: ask what should change.`,
    );
  }
  message.addStart("About the team", coordinator.briefing, message.scaled(BUDGETS.briefing), ".squad/team.md");
  return message.finish();
}

/** Goes before a prompt, for decisions made since the agent's last turn. */
export function decisionNews(decisions: Decision[]): string {
  const { shown, hidden } = newestThatFit(decisions, BUDGETS.decisions);
  const more = hidden > 0 ? `\n${hidden} more are in ${ACTIVE}.\n` : "";
  return decisions.length > 0 ? `<new_team_decisions>\n${shown}${more}</new_team_decisions>\n\n` : "";
}

class MessageBuilder {
  private readonly sections: string[] = [];
  private readonly leftOut: string[] = [];

  constructor(private readonly knowledge: Knowledge) {}

  scaled(budget: number): number {
    const context = this.knowledge.team.provider?.maxPromptTokens ?? USUAL_CONTEXT;
    return Math.floor(budget * Math.min(1, context / USUAL_CONTEXT));
  }

  add(title: string, text: string): void {
    if (text.trim()) this.sections.push(`# ${title}\n\n${text.trim()}`);
  }

  addStart(title: string, text: string, budget: number, file: string): void {
    const over = text.length - budget;
    this.add(title, over > 0 ? text.slice(0, budget) + this.omit(`the last ${over} characters of ${file}`) : text);
  }

  omit(what: string): string {
    this.leftOut.push(what);
    return `\n\n(Left out for size: ${what}. Read the file if you need more.)`;
  }

  /** Adds what everyone is told. */
  finish(): SystemMessage {
    const { folder, rules, decisions, team } = this.knowledge;
    const masks = team.hooks.piiScrubbing
      ? " E-mail addresses and secrets are masked in what you read. Never copy a mask into a file."
      : "";
    this.add(
      "Where you work",
      `Your working folder is ${folder}, on ${process.platform}. File tools work only inside it.${masks}`,
    );
    this.addStart("The project's rules", rules, this.scaled(BUDGETS.rules), "AGENTS.md");
    this.add(
      "The team's decisions",
      decisions.text.length > this.scaled(BUDGETS.decisions) ? this.newestDecisions() : decisions.text,
    );
    return { content: this.sections.join("\n\n").replace(/\p{Surrogate}/gu, ""), leftOut: this.leftOut };
  }

  private newestDecisions(): string {
    const { all, text } = this.knowledge.decisions;
    const budget = this.scaled(BUDGETS.decisions);
    const { shown, hidden } = newestThatFit(all, budget);
    if (!shown || hidden === 0) return newestPart(text, budget) + this.omit(`the start of ${ACTIVE}`);
    return shown + this.omit(`${hidden} of the ${all.length} decisions in ${ACTIVE}`);
  }
}

/** By date, since some logs are kept newest first. */
function newestThatFit(decisions: Decision[], budget: number): { shown: string; hidden: number } {
  const shown: string[] = [];
  let room = budget;
  for (const decision of decisions.toSorted((a, b) => (a.date ?? "").localeCompare(b.date ?? "")).reverse()) {
    if (decision.title.length + decision.body.length > room) continue;
    const text = renderEntry({ ...decision, date: decision.date ?? "Undated", author: decision.author ?? "the team" });
    room -= text.length;
    shown.unshift(text);
  }
  return { shown: shown.join("\n"), hidden: decisions.length - shown.length };
}

function roster(agents: CompiledAgent[]): string {
  return agents
    .map((agent) => `- ${label(agent)}${agent.tools.includes("*") ? "" : `, with only: ${agent.tools.join(", ")}`}`)
    .join("\n");
}

function label({ name, displayName, role }: CompiledAgent): string {
  return `${name} (${displayName === name ? role : `${displayName}, ${role}`})`;
}
