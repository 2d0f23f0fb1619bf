import { setMaxListeners } from "node:events";
import { type CompiledTeam, routeRequest } from "@squad/config";
import { RuntimeError } from "@squad/decisions";
import { messageOf } from "@squad/errors";
import { isWithin } from "@squad/paths";
import pLimit, { type LimitFunction } from "p-limit";
import { type Backlog, backlogTools } from "./agents/backlog-tools.ts";
import { Member, type TurnResult } from "./agents/member.ts";
import { agentRole, COORDINATOR, coordinatorRole } from "./agents/roles.ts";
import { delegateTool } from "./agents/team-tools.ts";
import { type ConfirmCommand, type Workplace, workplaceAt } from "./agents/workplace.ts";
import { Crew, type TeamOptions } from "./crew.ts";
import type { RequestStatus } from "./events.ts";
import type { Lockout } from "./guards/lockouts.ts";
import type { Ledger, TurnRecording } from "./guards/turn-changes.ts";
import { SavedSessions } from "./records/saved-sessions.ts";
import { stopped } from "./sdk/faults.ts";

const LONGEST_REQUEST = 1_000_000;

export type AgentActivity = "working" | "idle";

export interface LiveTeamOptions extends TeamOptions {
  /** Each agent goes on with its latest conversation. */
  resume?: boolean | undefined;
  /** Gets every request that does not start with `@name`, whatever the routes say. */
  agent?: string | undefined;
  /** Without it, a command that needs consent is refused. */
  confirm?: ConfirmCommand | undefined;
  /** Begins the record of what one request changes. */
  record?: ((label: string) => Promise<TurnRecording>) | undefined;
  onActivity?: ((agent: string, activity: AgentActivity) => void) | undefined;
}

export interface Answer {
  /** Who was asked. */
  agent: string;
  /** `failed` if the last turn of anyone who worked on the request failed. */
  status: RequestStatus;
  text: string;
  /** What file tools changed. */
  files: string[];
  /** Undoes those changes. */
  operation: string | null;
}

export interface LiveTeam {
  /** Requests are taken one at a time. A turn that fails is an `error` event and a status; only a bad request throws. */
  ask(request: string, options?: { signal?: AbortSignal }): Promise<Answer>;
  /**
   * Gives more words to everyone who is at work on the present request, or with `@name` to that agent alone, and returns
   * their names. If there is no one, nothing is sent: `ask` it instead.
   */
  correct(text: string): string[];
  /** Once the present request has ended, everyone begins a new conversation. Memory and decisions stay. */
  clear(): Promise<void>;
  lockouts(): Lockout[];
  /** Lifts the lockouts on a file, under a folder or of an agent (default: all), and gives them. */
  unlock(pathOrAgent?: string): Promise<Lockout[]>;
  /** Stops any work, has agents sum up what they learned unless `signal` aborts, and ends the runtime. */
  close(options?: { signal?: AbortSignal }): Promise<void>;
}

interface Request extends Ledger {
  /** The latest turn of each member that worked on it. */
  turns: Map<Member, Promise<TurnResult>>;
  /** What the user has since said to everyone. */
  corrections: string[];
  /** Drafts and runs, which take a moment to save their work after a stop. */
  jobs: Promise<unknown>[];
}

/** Resolves as soon as a request can be made. The runtime starts in the background. */
export function startTeam(options: LiveTeamOptions): Promise<LiveTeam> {
  return startTeamWith(undefined, options);
}

/** With a backlog, the coordinator gets the tools for tasks, drafts, plans and runs. */
export async function startTeamWith(backlog: Backlog | undefined, options: LiveTeamOptions): Promise<LiveTeam> {
  const addressee = options.agent === undefined ? undefined : findAgent(options.team, options.agent);
  const crew = await Crew.assemble(options);
  const { resume, confirm, root } = options;
  const sessions = new SavedSessions(crew.stateFolder);
  const team = new RunningTeam(
    { ...workplaceAt(crew, root, options.team.hooks.decisionCapture), sessions, resume, confirm },
    options,
    addressee,
    backlog,
  );
  crew.emit(null, { type: "ready", agents: options.team.agents.map(({ name }) => name) });
  if (resume && sessions.isEmpty) crew.warnOnce("There is no earlier conversation to resume, so a new one begins.");
  if (options.allowShell && crew.shell === "deny")
    crew.warnOnce('permissions.shell is "deny", which --allow-shell does not lift.');
  crew.runtime();
  return team;
}

class RunningTeam implements LiveTeam {
  private readonly coordinator: Member;
  private readonly agents = new Map<string, { member: Member; inTurn: LimitFunction }>();
  private readonly oneRequest = pLimit(1);
  private readonly withinLimit: LimitFunction;
  private readonly closing = new AbortController();
  private closed: Promise<void> | undefined;
  private request: Request | undefined;

  constructor(
    private readonly workplace: Workplace,
    private readonly options: LiveTeamOptions,
    /** Null is the coordinator. */
    private readonly addressee: string | null | undefined,
    backlog: Backlog | undefined,
  ) {
    const { agents, coordinator } = options.team;
    for (const agent of agents) {
      this.agents.set(agent.name, { member: new Member(agentRole(agent, workplace), workplace), inTurn: pLimit(1) });
    }
    const delegate = delegateTool([...this.agents.keys()], (agent, task) => this.delegate(agent, task));
    const forTasks = backlog ? backlogTools(backlog, (work) => this.duringTurn(work)) : [];
    this.coordinator = new Member(coordinatorRole(workplace, delegate, forTasks), workplace);
    this.withinLimit = pLimit(coordinator.maxParallel);
  }

  async ask(text: string, { signal }: { signal?: AbortSignal } = {}): Promise<Answer> {
    if (this.closed) throw new RuntimeError("bad-request", "The team is closed. Start it again.");
    const { agent, request } = this.route(text);
    const stop = signal ? AbortSignal.any([signal, this.closing.signal]) : this.closing.signal;
    return this.oneRequest(() => this.answer(agent, request, stop));
  }

  correct(text: string): string[] {
    const { agent, request, mentioned } = this.route(text);
    const members = [...[...this.agents.values()].map(({ member }) => member), this.coordinator];
    const reached = members
      .filter(({ role }) => !mentioned || role.name === (agent ?? COORDINATOR))
      .filter((member) => member.correct(request));
    if (!mentioned && reached.length > 0) this.request?.corrections.push(request);
    return reached.map(({ role }) => role.name);
  }

  clear(): Promise<void> {
    return this.oneRequest(async () => {
      await Promise.all([this.coordinator.forget(), ...[...this.agents.values()].map(({ member }) => member.forget())]);
      await this.workplace.sessions?.clear();
    });
  }

  lockouts(): Lockout[] {
    return this.workplace.crew.lockouts?.list() ?? [];
  }

  async unlock(scope = ""): Promise<Lockout[]> {
    const path = scope.replace(/^\.(\/|$)|\/$/g, "");
    const chosen = (lockout: Lockout): boolean =>
      isWithin(path, lockout.path) || lockout.author === scope.replace(/^@/, "");
    return (await this.workplace.crew.lockouts?.lift(chosen)) ?? [];
  }

  close({ signal = new AbortController().signal } = {}): Promise<void> {
    this.closing.abort();
    this.closed ??= this.oneRequest(async () => {
      const { crew } = this.workplace;
      crew.quiet = true;
      setMaxListeners(0, signal);
      await Promise.all([...this.agents.values()].map(({ member }) => this.withinLimit(() => member.reflect(signal))));
      await crew.close();
    });
    return this.closed;
  }

  private route(text: string): { agent: string | null; request: string; mentioned: boolean } {
    const { team } = this.options;
    if (text.length > LONGEST_REQUEST) {
      throw new RuntimeError("bad-request", "A request can be at most 1 MB. Put the rest in a file and name it.");
    }
    const { agent, rule, request } = routeRequest(team, text);
    const mentioned = rule?.startsWith("@") === true && request !== text.trim();
    // With a `/` or a `.` it is a package or a file, and no mistyped name.
    const stranger = mentioned ? undefined : /^@([\p{L}\p{N}_-]+)[,:]?(\s|$)/u.exec(request)?.[1];
    if (stranger) throw unknownAgent(team, stranger);
    if (!request) throw new RuntimeError("bad-request", "The request is empty. Say what should be done.");
    return { agent: mentioned || this.addressee === undefined ? agent : this.addressee, request, mentioned };
  }

  private async answer(agent: string | null, text: string, signal: AbortSignal): Promise<Answer> {
    const { crew, decisions } = this.workplace;
    const { record } = this.options;
    const label = `start: ${crew.mask(text).replace(/\s+/g, " ").slice(0, 60)}`;
    let recording: Promise<TurnRecording> | undefined;
    const request: Request = {
      recording: record && (() => (recording ??= record(label))),
      files: new Set(),
      inboxAuthors: new Map(),
      turns: new Map(),
      corrections: [],
      jobs: [],
    };
    this.request = request;
    await decisions.catchUp();
    const first = await (agent === null
      ? this.coordinator.work(text, request, signal)
      : this.assign(agent, text, request, signal));
    const faults = [first, ...(await Promise.all(request.turns.values()))].flatMap(({ fault }) => fault ?? []);
    await Promise.allSettled(request.jobs);
    this.request = undefined;
    const operation = await recording
      ?.then((open) => open.finish())
      .catch((error) => {
        crew.warnOnce(`These changes may not be undoable: ${messageOf(error)}`);
      });
    const status = first.fault?.code === "stopped" ? "stopped" : faults.length > 0 ? "failed" : "completed";
    const outcome = { status, files: [...request.files].sort(), operation: operation ?? null } as const;
    crew.emit(agent ?? COORDINATOR, { type: "done", ...outcome });
    return { agent: agent ?? COORDINATOR, text: first.answer, ...outcome };
  }

  private duringTurn(work: (signal: AbortSignal) => Promise<string>): Promise<string> {
    const signal = this.coordinator.turnSignal;
    if (!this.request || !signal) throw stopped();
    const job = work(signal);
    this.request.jobs.push(job);
    return job;
  }

  private async delegate(name: string, task: string): Promise<string> {
    const agent = findAgent(this.options.team, name);
    const signal = this.coordinator.turnSignal;
    if (agent === null) throw new Error("You cannot delegate to yourself.");
    if (!this.request || !signal) throw stopped();
    const { answer, fault } = await this.assign(agent, task, this.request, signal);
    if (fault) throw new Error(`${agent} failed. ${fault.message}`);
    const locked = this.lockouts().map(({ author, path }) => `${author} of ${path}`);
    return (
      (answer || `${agent} finished without a report.`) +
      (locked.length > 0 ? `\n\n(Locked out after a review: ${locked.join(", ")}.)` : "")
    );
  }

  private assign(name: string, task: string, request: Request, signal: AbortSignal): Promise<TurnResult> {
    const agent = this.agents.get(name);
    if (!agent) throw unknownAgent(this.options.team, name);
    const { member, inTurn } = agent;
    const known = request.corrections.length;
    const work = async (): Promise<TurnResult> => {
      if (signal.aborted) return { answer: "", fault: stopped() };
      this.options.onActivity?.(name, "working");
      const missed = request.corrections.slice(known).map((text) => `The user has since said: ${text}`);
      const result = await member.work([task, ...missed].join("\n\n"), request, signal);
      this.options.onActivity?.(name, "idle");
      return result;
    };
    // Its own queue first, so that waiting for itself takes no one else's place.
    const turn = inTurn(() => this.withinLimit(work));
    request.turns.set(member, turn);
    return turn;
  }
}

/** By its name or display name, in any case. Null is the coordinator. */
function findAgent(team: CompiledTeam, name: string): string | null {
  const { agent, rule, request } = routeRequest(
    { agents: team.agents, routes: [] },
    `@${name.trim().replace(/^@/, "")}`,
  );
  if (rule === null || request !== "") throw unknownAgent(team, name);
  return agent;
}

function unknownAgent({ agents }: CompiledTeam, name: string): RuntimeError {
  const names = agents.map((agent) => agent.name).join(", ");
  return new RuntimeError("unknown-agent", `There is no agent "${name}". The team has: ${names || "no one"}.`);
}
