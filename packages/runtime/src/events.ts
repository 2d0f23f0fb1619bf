export type FaultCode =
  | "authentication"
  | "rate-limit"
  | "provider"
  | "timeout"
  | "step-limit"
  | "runtime-lost"
  | "unmasked-error"
  | "session"
  | "stopped";

export type RequestStatus = "completed" | "failed" | "stopped";

export interface TokenUsage {
  model: string;
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  durationMs: number;
}

export type EventBody =
  | { type: "ready"; agents: string[] }
  | { type: "spawn"; model: string | null; resumed: boolean }
  /** When a model call is tried again, its text starts over under a new `messageId`. */
  | { type: "delta"; messageId: string; text: string }
  | { type: "message"; messageId: string; text: string }
  | {
      type: "tool";
      callId: string;
      tool: string;
      summary: string;
      status: "started" | "done" | "failed";
      message?: string;
      /** What a file tool changed, in a patch's form, for reading. */
      diff?: string;
      /** What a command printed. */
      output?: string;
      exitCode?: number;
    }
  | { type: "decision"; id: string; title: string }
  | ({ type: "usage" } & TokenUsage)
  | { type: "warning"; message: string }
  | { type: "error"; code: FaultCode; message: string }
  | { type: "done"; status: RequestStatus; files: string[]; operation: string | null };

/** `agent` is null for what concerns the whole team. */
export type TeamEvent = EventBody & { at: string; agent: string | null };

export type Emit = (agent: string | null, event: EventBody) => void;
