import type { SessionConfigBase } from "@github/copilot-sdk";
import { resolveEnv } from "@squad/config";
import { messageOf } from "@squad/errors";
import type { EventBody } from "../events.ts";
import { type GuardedTurn, guardTools } from "../guards/tool-guard.ts";
import { type Ledger, TurnChanges } from "../guards/turn-changes.ts";
import { providerFor, serversFor } from "../sdk/connections.ts";
import { Conversation } from "../sdk/conversation.ts";
import { stopped, type TurnFault } from "../sdk/faults.ts";
import { Narrator } from "../sdk/narrator.ts";
import { builtInTools, isShellTool } from "../sdk/tool-names.ts";
import { Turn } from "../sdk/turn.ts";
import { LONGEST_NOTE } from "./memory.ts";
import { outputFolder, type Role } from "./roles.ts";
import { decisionNews } from "./system-message.ts";
import { asSdkTool, decisionTool } from "./team-tools.ts";
import type { Workplace } from "./workplace.ts";

// Below this, the runtime's own instructions would take up much of the context.
const SMALL_CONTEXT = 32_000;
const NOTHING = "NOTHING";
const REFLECTION = `This session is closing. Use no tool. In at most five short lines, write what you learned in it that will help you in this project later and is not in your memory yet. If there is nothing, reply ${NOTHING}.`;

export interface TurnResult {
  answer: string;
  fault: TurnFault | undefined;
}

/** The coordinator or an agent, in one conversation. Its turns must not overlap. */
export class Member {
  private readonly conversation: Conversation;
  /** The ids of the decisions that it has been told. Undefined until it has a system message. */
  private told: Set<string> | undefined;
  private current: GuardedTurn | undefined;
  private hasWorked = false;
  private reflecting = false;

  constructor(
    readonly role: Role,
    private readonly workplace: Workplace,
  ) {
    const { sessions, resume, session, crew } = workplace;
    const key = role.isCoordinator ? null : role.name;
    const narrator = new Narrator((event) => this.tell(event), crew.mask, role.fence.folder);
    this.conversation = new Conversation({
      resume: resume ? sessions?.earlierId(key) : session?.earlier,
      configure: (): SessionConfigBase => this.sessionConfig(),
      hasLiveOwner: (): boolean => sessions?.hasLiveOwner(key) ?? false,
      onOpen: async (id, resumed): Promise<void> => {
        await sessions?.save(key, id).catch((error) => this.warn(`--resume will not find this: ${messageOf(error)}`));
        session?.onOpen(id);
        this.tell({ type: "spawn", model: role.model, resumed });
      },
      onEvent: (event): void => narrator.follow(event),
      warn: this.warn,
    });
  }

  /** Aborts when its current turn ends. */
  get turnSignal(): AbortSignal | undefined {
    return this.current?.turn.signal;
  }

  async work(prompt: string, ledger: Ledger, signal: AbortSignal): Promise<TurnResult> {
    const { crew, running, decisions } = this.workplace;
    const { name: agent, tools, fence } = this.role;
    const turn = this.newTurn(signal);
    const changes = new TurnChanges({ agent, tools, fence, lockouts: crew.lockouts, running }, ledger);
    this.current = { changes, turn };
    await this.conversation.take(turn, this.takeNews() + prompt, () => crew.runtime());
    this.current = undefined;
    const bypasses = await changes.finish().catch((error) => [`A change could not be recorded: ${messageOf(error)}`]);
    for (const bypass of bypasses) this.warn(bypass);
    await Promise.all([decisions.catchUp(ledger.inboxAuthors), crew.saveUsage()]);
    const { fault, answer, leftCommandRunning } = turn;
    if (leftCommandRunning)
      this.warn("A command was still running in the background after the answer, and was stopped.");
    if (fault && fault.code !== "stopped") this.tell({ type: "error", code: fault.code, message: fault.message });
    this.hasWorked ||= !fault;
    return { answer: crew.mask(answer), fault };
  }

  /** False if it is not at work. */
  correct(text: string): boolean {
    return this.current !== undefined && this.conversation.correct(this.current.turn, text);
  }

  async forget(): Promise<void> {
    this.told = undefined;
    this.hasWorked = false;
    await this.conversation.forget();
  }

  /** Has it sum up what it learned. The SDK's `onSessionEnd` is no use here: it fires after each turn, and not on closing. */
  async reflect(signal: AbortSignal): Promise<void> {
    const { crew } = this.workplace;
    const memory = this.role.isCoordinator ? undefined : crew.memories.get(this.role.name);
    if (!memory || !this.hasWorked || !crew.team.sessions.persistMemory || signal.aborted) return;
    this.hasWorked = false;
    this.reflecting = true;
    const turn = this.newTurn(signal);
    await this.conversation.take(turn, REFLECTION, () => crew.runtime());
    this.reflecting = false;
    try {
      if (turn.fault) throw turn.fault;
      const learned = crew.mask(turn.answer).trim();
      if (!["", NOTHING].includes(learned.replace(/[\s.*`]/g, "").toUpperCase()))
        await memory.add(learned.slice(0, LONGEST_NOTE));
    } catch (error) {
      this.warn(`What it learned was not added to its memory. ${messageOf(error)}`);
    }
  }

  close(): Promise<void> {
    return this.conversation.close();
  }

  private newTurn(signal: AbortSignal): Turn {
    const { team, access } = this.workplace.crew;
    const turn = new Turn(team.coordinator, { provider: access.provider, model: this.role.model }, this.warn);
    const stop = (): void => turn.end(stopped());
    if (signal.aborted) stop();
    else signal.addEventListener("abort", stop, { signal: turn.signal });
    return turn;
  }

  private takeNews(): string {
    const { told } = this;
    if (!told) return "";
    const news = this.workplace.decisions.all.filter(({ id }) => !told.has(id));
    for (const { id } of news) told.add(id);
    return decisionNews(news);
  }

  private sessionConfig(): SessionConfigBase {
    const { role, workplace } = this;
    const { crew, decisions, confirm } = workplace;
    const { provider, token } = crew.access;
    const { infinite, compactionThreshold } = crew.team.sessions;
    const { content, leftOut } = role.systemMessage();
    for (const part of leftOut) crew.warnOnce(`Left out of what agents are told, for size: ${part}.`);
    this.told = new Set(decisions.all.map(({ id }) => id));
    const recordDecision = decisionTool(role.name, async (decision) => {
      const recorded = await decisions.record(decision);
      this.told?.add(recorded.decision.id);
      return recorded;
    });
    const builtIn = builtInTools(role.tools).filter((tool) => crew.shell !== "deny" || !isShellTool(tool));
    const thresholds = {
      backgroundCompactionThreshold: compactionThreshold,
      bufferExhaustionThreshold: Math.max(0.95, compactionThreshold),
    };
    const standsAlone = role.isCoordinator || (provider?.maxPromptTokens ?? SMALL_CONTEXT) < SMALL_CONTEXT;
    const model = resolveEnv(role.model, "model", crew.env) ?? undefined;
    return {
      model,
      provider: provider ? providerFor(provider, model) : undefined,
      gitHubToken: token,
      workingDirectory: role.fence.folder,
      streaming: true,
      systemMessage: standsAlone ? { mode: "replace", content } : { mode: "append", content },
      availableTools: [...builtIn.map((tool) => `builtin:${tool}`), "custom:*", "mcp:*"],
      tools: [recordDecision, ...role.ownTools].map((tool) => asSdkTool(tool, crew.mask)),
      mcpServers: serversFor(role, crew.root, crew.env),
      largeOutput: { outputDirectory: outputFolder(workplace) },
      // The runtime acts on a threshold even when `enabled` is false.
      infiniteSessions: infinite ? { enabled: true, ...thresholds } : { enabled: false },
      ...guardTools({
        fence: role.fence,
        mask: crew.mask,
        shell: crew.shell,
        confirm: confirm && ((command, signal) => confirm({ agent: role.name, command, signal })),
        isServerTool: (tool: string): boolean =>
          Object.keys(role.mcpServers).some((server) => tool.startsWith(`${server}-`)),
        currentTurn: () => this.current,
        warn: this.warn,
      }),
    };
  }

  private tell(event: EventBody): void {
    if (!this.reflecting || event.type === "usage") this.workplace.crew.emit(this.role.name, event);
  }

  private readonly warn = (message: string): void => this.tell({ type: "warning", message });
}
