import { setMaxListeners } from "node:events";
import type { SessionEvent } from "@github/copilot-sdk";
import type { Coordinator } from "@squad/config";
import { briefly, type Endpoint, modelFault, silence, stepLimit, type TurnFault } from "./faults.ts";
import { backgroundShellIn } from "./tool-outcome.ts";

// Before its first model call a session may still be starting its MCP servers.
const START_PATIENCE_MS = 90_000;
// When a background command ends, `session.idle` can come just before the notice that starts the model again.
const NOTICE_PATIENCE_MS = 2000;
const PROGRESS = /^(assistant\.|model\.|tool\.execution_(start|complete)|session\.compaction)/; // The SDK's types lack the first, so the start of the reply stands in if it does not come.
const MODEL_CALLED = ["model.call_start", "assistant.message_start"];

export const TRYING_AGAIN = "Trying again.";

type TurnLimits = Pick<Coordinator, "responseTimeout" | "maxSteps">;

/** Follows one turn's events to its end, and keeps the limits that the runtime does not have. */
export class Turn {
  /** Resolves when the session is idle again, whatever happened. */
  readonly idle: Promise<void>;
  /** Resolves when the runtime has taken an abort. */
  readonly halted: Promise<void>;
  /** Resolves when the model is first called. An interruption before that could lose the prompt. */
  readonly begun: Promise<void>;
  /** What the user has said since the turn began, and the model has not been given yet. */
  readonly unreadCorrections: string[] = [];
  /** Those that it has been given, and has not replied to. */
  readonly unansweredCorrections: string[] = [];
  /** A model call is under way. */
  awaitsModel = false;
  fault: TurnFault | undefined;
  /** The model has answered, and only a command in the background kept the turn from ending. */
  leftCommandRunning = false;
  /** The event that began the latest model call. */
  lastStep: string | undefined;
  private readonly control = new AbortController();
  private readonly runningTools = new Set<string>();
  private parts: string[] = [];
  private steps = 0;
  private hasBegun = false;
  private isIdle = false;
  private answered = false;
  /** The shells that went to the background, and whose end the model has not been told. */
  private readonly backgroundShells = new Set<string>();
  private noticeTimer: NodeJS.Timeout | undefined;
  private lastFailure: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private onHalted = (): void => {};
  private onIdle = (): void => {};
  private onBegun = (): void => {};

  constructor(
    private readonly limits: TurnLimits,
    private readonly endpoint: Endpoint,
    private readonly warn: (message: string) => void,
  ) {
    // Each delegation and each question listens for the end.
    setMaxListeners(0, this.signal);
    this.idle = new Promise((resolve) => {
      this.onIdle = (): void => {
        this.isIdle = true;
        resolve();
      };
    });
    this.begun = new Promise((resolve) => {
      this.onBegun = resolve;
    });
    this.halted = new Promise((resolve) => {
      this.onHalted = resolve;
    });
    this.restartTimer();
  }

  /** Aborted when the turn is cut short or over. */
  get signal(): AbortSignal {
    return this.control.signal;
  }

  /** What the model said after its last tool call. A long reply comes in several messages. */
  get answer(): string {
    return this.parts.join("");
  }

  get isOver(): boolean {
    return this.isIdle || this.signal.aborted || this.fault !== undefined;
  }

  end(fault?: TurnFault): void {
    if (!this.signal.aborted) this.fault ??= fault;
    clearTimeout(this.timer);
    this.control.abort();
  }

  follow(event: SessionEvent): void {
    if (MODEL_CALLED.includes(event.type)) {
      this.awaitsModel = true;
      this.onBegun();
    }
    switch (event.type) {
      case "abort":
        this.awaitsModel = false;
        if (this.signal.aborted) this.onHalted();
        break;
      case "user.message": {
        const read = this.hasBegun ? this.unreadCorrections.indexOf(event.data.content) : -1;
        if (read >= 0) {
          this.unansweredCorrections.push(...this.unreadCorrections.splice(read, 1));
          this.parts = [];
        }
        this.hasBegun = true;
        break;
      }
      case "system.notification":
        clearTimeout(this.noticeTimer);
        break;
      case "assistant.turn_start":
        clearTimeout(this.noticeTimer);
        this.answered = false;
        this.lastStep = event.id;
        if (++this.steps > this.limits.maxSteps) this.end(stepLimit(this.limits.maxSteps));
        break;
      case "assistant.message":
        this.awaitsModel = false;
        this.unansweredCorrections.length = 0;
        this.lastFailure = undefined;
        this.parts.push(event.data.content);
        break;
      case "assistant.idle":
        this.answered = true;
        // With a command in the background, no `session.idle` follows an abort.
        if (this.signal.aborted) this.onIdle();
        break;
      case "tool.execution_start":
        this.parts = [];
        this.runningTools.add(event.data.toolCallId);
        break;
      case "tool.execution_complete": {
        const { toolCallId, result } = event.data;
        this.runningTools.delete(toolCallId);
        const shell = backgroundShellIn(result?.content ?? "");
        if (shell) this.backgroundShells.add(shell);
        for (const part of result?.contents ?? [])
          if (part.type === "shell_exit") this.backgroundShells.delete(part.shellId);
        break;
      }
      case "model.call_failure": {
        const { statusCode, errorMessage = "no reply" } = event.data;
        const failure = statusCode && statusCode >= 400 ? `HTTP ${statusCode}` : briefly(errorMessage);
        const retried = !statusCode || statusCode < 400 || statusCode === 429 || statusCode >= 500;
        if (retried && failure !== this.lastFailure) this.warn(`A model call failed (${failure}). ${TRYING_AGAIN}`);
        this.lastFailure = failure;
        break;
      }
      // Only noted. To settle here would hand this turn's `session.idle` to the next one.
      case "session.error":
        this.fault ??= modelFault(event.data, this.endpoint);
        break;
      case "session.idle":
        // One that comes before the turn has begun is left over from an aborted one.
        if (!this.hasBegun && !this.fault) break;
        if (this.backgroundShells.size > 0 && !this.isOver)
          this.noticeTimer = setTimeout(() => this.settle(), NOTICE_PATIENCE_MS);
        else this.settle();
        break;
    }
    if (PROGRESS.test(event.type)) this.restartTimer();
  }

  private settle(): void {
    // A correction that came at the last moment starts the model again.
    if (this.unreadCorrections.length === 0 || this.isOver) this.onIdle();
  }

  /** A delegation or a question to the user is a running tool too, so the timer rests for all three. */
  private restartTimer(): void {
    clearTimeout(this.timer);
    if (this.runningTools.size > 0 || this.signal.aborted) return;
    const { responseTimeout } = this.limits;
    const patience = this.steps === 0 ? Math.max(responseTimeout, START_PATIENCE_MS) : responseTimeout;
    this.timer = setTimeout(() => {
      this.leftCommandRunning = this.answered;
      this.end(this.answered ? undefined : silence(patience, this.lastFailure));
    }, patience);
  }
}
