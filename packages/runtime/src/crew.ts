import { join } from "node:path";
import { type CompiledTeam, layoutOf, type Provider } from "@squad/config";
import { createMask, type Mask, readText } from "@squad/decisions/internal";
import { messageOf } from "@squad/errors";
import { Memory } from "./agents/memory.ts";
import type { Emit, TeamEvent } from "./events.ts";
import { Lockouts } from "./guards/lockouts.ts";
import { appendEvent } from "./records/event-log.ts";
import { addUsage, type Usage } from "./records/metrics.ts";
import { resolveProvider, secretsOf } from "./sdk/connections.ts";
import { trimEnvironment } from "./sdk/environment.ts";
import { findGitHubToken } from "./sdk/login.ts";
import { RuntimeProcess, requireSdk } from "./sdk/runtime-process.ts";

export interface TeamOptions {
  /** The folder that holds `.squad/`. Transcripts go to its `.squad/.state/`, so keep that out of git. */
  root: string;
  team: CompiledTeam;
  /** Where `${VAR}` and a login are looked up, and what agents' environment is cut from. Default: `process.env`. */
  env?: NodeJS.ProcessEnv | undefined;
  /** Runs commands without asking, unless `permissions.shell` is "deny". */
  allowShell?: boolean | undefined;
  onEvent?: ((event: TeamEvent) => void) | undefined;
}

type Access = { provider: Provider; token?: undefined } | { provider: null; token: string };

/** What all agents share: the runtime, the way to the model, what was read at start-up, and the records. */
export class Crew {
  readonly root: string;
  readonly team: CompiledTeam;
  readonly env: NodeJS.ProcessEnv;
  readonly stateFolder: string;
  readonly dataFolder: string;
  readonly mask: Mask;
  readonly shell: CompiledTeam["permissions"]["shell"];
  readonly lockouts: Lockouts | undefined;
  /** The project's `AGENTS.md`. */
  readonly rules: string;
  readonly memories: ReadonlyMap<string, Memory>;
  /** Set while closing, when events are still recorded but no longer shown. */
  quiet = false;
  private process: RuntimeProcess | undefined;
  private unsavedUsage: Usage[] = [];
  private readonly warned = new Set<string>();

  static async assemble(options: TeamOptions): Promise<Crew> {
    const { team, env = process.env } = options;
    const access: Access = team.provider
      ? { provider: resolveProvider(team.provider, env) }
      : { provider: null, token: await findGitHubToken(env) };
    requireSdk();
    return new Crew(options, access);
  }

  private constructor(
    private readonly options: TeamOptions,
    readonly access: Access,
  ) {
    const { root, team, env = process.env, allowShell } = options;
    const { state, squad } = layoutOf(root);
    this.root = root;
    this.team = team;
    this.env = env;
    this.stateFolder = state;
    this.dataFolder = join(state, "runtime");
    this.mask = createMask({
      secrets: [...secretsOf(team, env), access.token ?? ""],
      patterns: team.hooks.piiScrubbing,
    });
    this.shell = allowShell && team.permissions.shell !== "deny" ? "allow" : team.permissions.shell;
    this.lockouts = team.hooks.reviewerLockouts ? new Lockouts(state) : undefined;
    this.rules = readText(join(root, "AGENTS.md")) ?? "";
    this.memories = new Map(
      team.agents.map(({ name }) => [
        name,
        new Memory(state, name, join(squad, "agents", name, "history.md"), this.mask),
      ]),
    );
  }

  /** The running runtime, or a new one if there is none or it has died. */
  runtime(): RuntimeProcess {
    if (!this.process || this.process.ended.aborted) {
      const env = trimEnvironment(this.env, this.team.permissions.env);
      // With a provider of the user's own, the runtime has no reason to call GitHub.
      if (this.access.provider) env.COPILOT_OFFLINE = "true";
      this.process = new RuntimeProcess({ root: this.root, dataFolder: this.dataFolder, env });
    }
    return this.process;
  }

  /** Every event passes through here, and is masked before anyone sees it. */
  readonly emit: Emit = (agent, body) => {
    const { type, ...fields } = body;
    const masked = Object.entries(fields).map(([key, value]) => [
      key,
      typeof value === "string" && type !== "delta" ? this.mask(value) : value,
    ]);
    const event: TeamEvent = { type, at: new Date().toISOString(), agent, ...Object.fromEntries(masked) };
    if (body.type === "usage") {
      const { type: _, ...usage } = body;
      this.unsavedUsage.push({ agent: agent ?? "", calls: 1, ...usage });
    }
    if (!this.quiet || type === "warning") this.options.onEvent?.(event);
    if (type === "delta") return;
    try {
      const { rotate, maxBytes, keep } = this.team.log;
      appendEvent(this.stateFolder, event, { daily: rotate === "daily", maxBytes, keep });
    } catch (error) {
      this.warnOnce(`The log could not be written: ${messageOf(error)}`);
    }
  };

  warnOnce(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.emit(null, { type: "warning", message });
  }

  async saveUsage(): Promise<void> {
    const usage = this.unsavedUsage.splice(0);
    if (usage.length === 0) return;
    await addUsage(this.stateFolder, usage).catch((error) => this.warnOnce(`Usage was not saved: ${messageOf(error)}`));
  }

  async close(): Promise<void> {
    await Promise.all([this.process?.stop(), this.saveUsage()]);
  }
}
