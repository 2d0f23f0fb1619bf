import { setMaxListeners } from "node:events";
import { createRequire } from "node:module";
import type { CopilotClient } from "@github/copilot-sdk";
import { RuntimeError } from "@squad/decisions";
import { type Reaper, startReaper } from "@squad/processes";

const PING_EVERY_MS = 500;
const PING_PATIENCE_MS = 30_000;
const STOP_PATIENCE_MS = 3000;

interface ProcessOptions {
  /** Where the runtime keeps its transcripts. */
  dataFolder: string;
  root: string;
  env: NodeJS.ProcessEnv;
}

export function requireSdk(): void {
  try {
    createRequire(import.meta.url).resolve("@github/copilot-sdk");
  } catch {
    throw new RuntimeError(
      "no-sdk",
      "Agents run on @github/copilot-sdk, which is not installed. Install Squad again, with its dependencies.",
    );
  }
}

/** One run of the SDK's runtime, which serves every session. */
export class RuntimeProcess {
  readonly client: Promise<CopilotClient>;
  private readonly life = new AbortController();
  private readonly reaper: Reaper = startReaper();

  constructor(options: ProcessOptions) {
    setMaxListeners(0, this.ended);
    this.client = this.start(options);
    this.client.catch(() => this.kill());
  }

  /** Aborted once the process is gone. */
  get ended(): AbortSignal {
    return this.life.signal;
  }

  /** The SDK gives no sign when its runtime dies, so it is pinged until `until` aborts. */
  watch(until: AbortSignal): void {
    const timer = setInterval(() => void this.ping(), PING_EVERY_MS);
    until.addEventListener("abort", () => clearInterval(timer));
  }

  /** Whether it answers. If not, what is left of it is ended. */
  check(): Promise<boolean> {
    // A ping sent just as it dies is neither answered nor refused, until a later one finds it dead.
    const answered = new AbortController();
    this.watch(answered.signal);
    return this.ping().finally(() => answered.abort());
  }

  async stop(): Promise<void> {
    if (!this.ended.aborted)
      await succeedsWithin(
        STOP_PATIENCE_MS,
        this.client.then((client) => client.stop()),
      );
    await this.kill();
  }

  async kill(): Promise<void> {
    this.life.abort();
    await succeedsWithin(
      STOP_PATIENCE_MS,
      this.client.then((client) => client.forceStop()),
    );
    await this.reaper.reap();
  }

  private async ping(): Promise<boolean> {
    const alive = await succeedsWithin(
      PING_PATIENCE_MS,
      this.client.then((client) => client.ping()),
    );
    if (!alive) await this.kill();
    return alive;
  }

  private async start({ dataFolder, root, env }: ProcessOptions): Promise<CopilotClient> {
    const { CopilotClient, RuntimeConnection } = await import("@github/copilot-sdk");
    const client = new CopilotClient({
      // The default mode runs a repository's `.github/hooks` unasked.
      mode: "empty",
      connection: RuntimeConnection.forStdio(),
      baseDirectory: dataFolder,
      workingDirectory: root,
      // A token given here would reach agents' shells, so each session is given it instead.
      useLoggedInUser: false,
      env: { ...env, ...this.reaper.mark },
    });
    await client.start();
    // A write to a runtime that has just died is otherwise an unhandled rejection in the SDK, which would end Squad.
    Reflect.get(client, "messageWriter").suppressWriteErrors = true;
    return client;
  }
}

export function succeedsWithin(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    void work
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => clearTimeout(timer));
  });
}
