import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { CopilotSession, SessionConfigBase, SessionEvent } from "@github/copilot-sdk";
import { messageOf } from "@squad/errors";
import { briefly, runtimeLost, TurnFault } from "./faults.ts";
import { type RuntimeProcess, succeedsWithin } from "./runtime-process.ts";
import type { Turn } from "./turn.ts";

const ABORT_PATIENCE_MS = 5000;

interface ConversationOptions {
  /** The id of an earlier conversation to go on with. */
  resume: string | undefined;
  /** Asked for on every opening: the SDK restores neither the system message, the tools nor the provider. */
  configure(): SessionConfigBase;
  /** The SDK also calls a conversation in use if its runtime was killed and no one has collected it. */
  hasLiveOwner(): boolean;
  onOpen(id: string, resumed: boolean): Promise<void>;
  onEvent(event: SessionEvent): void;
  warn(message: string): void;
}

/** One SDK session, opened on first use and again in a new runtime if the old one has died. Turns must not overlap. */
export class Conversation {
  private id: string | undefined;
  private opened: { runtime: RuntimeProcess; session: Promise<CopilotSession> } | undefined;
  private turn: Turn | undefined;
  private correcting: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: ConversationOptions) {
    this.id = options.resume;
  }

  /** Resolves when the session is at rest, with the outcome in `turn`. */
  async take(turn: Turn, prompt: string, currentRuntime: () => RuntimeProcess): Promise<void> {
    if (turn.signal.aborted) return;
    const cutShort = once(turn.signal, "abort").then(() => undefined);
    // One that died between turns is replaced here, at no cost to the turn.
    await Promise.race([currentRuntime().check(), cutShort]);
    if (turn.signal.aborted) return;
    const runtime = currentRuntime();
    // A runtime that never started has an error of its own to give.
    const onLost = (): void =>
      void runtime.client.then(
        () => turn.end(runtimeLost()),
        () => {},
      );
    runtime.ended.addEventListener("abort", onLost, { signal: turn.signal });
    runtime.watch(turn.signal);
    try {
      const session = await Promise.race([this.sessionIn(runtime), cutShort]);
      if (!session) return;
      this.turn = turn;
      // Not `sendAndWait`: it settles before the session is idle, and its timeout leaves the agent working.
      const sent = session.send({ prompt });
      const idle = sent.then(() => turn.idle);
      await Promise.race([idle, cutShort]);
      // A correction that a failed turn left unread would start the model with no one to watch it.
      if (turn.unreadCorrections.length > 0) turn.end();
      if (!turn.signal.aborted || runtime.ended.aborted) return;
      // An abort that overtook the prompt would do nothing.
      const halted = sent.then(() => halt(session));
      if (!(await succeedsWithin(ABORT_PATIENCE_MS, Promise.all([halted, idle])))) await runtime.kill();
      else if (turn.fault?.code === "unmasked-error" && turn.lastStep) {
        await session.rpc.history.truncate({ eventId: turn.lastStep });
      }
    } catch (error) {
      const started = await succeedsWithin(ABORT_PATIENCE_MS, runtime.client);
      turn.end(started && !(await runtime.check()) ? runtimeLost() : sessionFault(error));
    } finally {
      this.turn = undefined;
      turn.end();
    }
  }

  /**
   * Adds the user's words to a turn that is under way. A model call is cut off for them, and the runtime moves a running
   * command to the background. Any other tool finishes first. False if the turn is over.
   */
  correct(turn: Turn, prompt: string): boolean {
    if (turn.isOver) return false;
    turn.unreadCorrections.push(prompt);
    const deliver = async (): Promise<void> => {
      if (!turn.isOver) await Promise.race([turn.begun, once(turn.signal, "abort")]);
      const session = await this.opened?.session;
      if (!session || turn.isOver) return;
      await session.send({ prompt, mode: "immediate" });
      const waitsForReply = !turn.isOver && turn.awaitsModel && turn.unreadCorrections.includes(prompt);
      if (waitsForReply) await session.rpc.interruptMainTurn({ flushQueued: true });
    };
    this.correcting = this.correcting
      .then(deliver)
      .catch((error) =>
        turn.end(new TurnFault("session", `The correction did not arrive: ${briefly(messageOf(error))}.`)),
      );
    return true;
  }

  /** The next turn begins a new conversation. */
  async forget(): Promise<void> {
    this.id = undefined;
    await this.close();
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    if (opened && !opened.runtime.ended.aborted) {
      await succeedsWithin(
        ABORT_PATIENCE_MS,
        opened.session.then((session) => session.disconnect()),
      );
    }
  }

  private sessionIn(runtime: RuntimeProcess): Promise<CopilotSession> {
    if (this.opened?.runtime !== runtime) {
      this.opened = { runtime, session: this.open(runtime) };
      this.opened.session.catch(() => {
        if (this.opened?.runtime === runtime) this.opened = undefined;
      });
    }
    return this.opened.session;
  }

  private async open(runtime: RuntimeProcess): Promise<CopilotSession> {
    const client = await runtime.client;
    let inUse = false;
    const onEvent = (event: SessionEvent): void => {
      if (event.type === "session.resume") inUse = event.data.alreadyInUse ?? false;
      this.options.onEvent(event);
      const { turn } = this;
      // An interruption that lands just after a correction was read ends the turn, and may drop the correction.
      if (event.type === "session.idle" && event.data.aborted && turn?.unansweredCorrections.length)
        this.correct(turn, turn.unansweredCorrections.splice(0).join("\n\n"));
      turn?.follow(event);
    };
    const config = { ...this.options.configure(), onEvent };
    const resumed = this.id && (await client.resumeSession(this.id, config).catch((error) => this.passOver(error)));
    if (resumed && inUse && this.options.hasLiveOwner()) {
      await resumed.disconnect();
      throw new TurnFault("session", "Another squad start is in this conversation. Close it, or leave out --resume.");
    }
    const session = resumed || (await client.createSession({ ...config, sessionId: randomUUID() }));
    this.id = session.sessionId;
    await this.options.onOpen(session.sessionId, Boolean(resumed));
    return session;
  }

  private passOver(error: unknown): undefined {
    if (!/session not found/i.test(messageOf(error))) throw error;
    this.options.warn("The earlier conversation is gone, so a new one begins.");
  }
}

/** An abort ends the command that the model waits for, and leaves those in the background. */
async function halt(session: CopilotSession): Promise<void> {
  await session.abort();
  const { tasks } = await session.rpc.tasks.list();
  await Promise.all(
    tasks.filter(({ status }) => status === "running").map(({ id }) => session.rpc.tasks.cancel({ id })),
  );
}

function sessionFault(error: unknown): TurnFault {
  if (error instanceof TurnFault) return error;
  const explained = error instanceof Error && "code" in error && /^[a-z-]+$/.test(String(error.code));
  if (explained) return new TurnFault("session", error.message);
  return new TurnFault(
    "session",
    `The agent could not start: ${briefly(messageOf(error))}. Run squad doctor, and check the login or provider.`,
  );
}
