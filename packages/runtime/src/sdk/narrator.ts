import type { SessionEvent } from "@github/copilot-sdk";
import type { Mask } from "@squad/decisions/internal";
import { MaskedStream } from "@squad/mask";
import type { EventBody } from "../events.ts";
import { writesOf } from "../guards/file-writes.ts";
import { outcomeOf } from "./tool-outcome.ts";

const LONGEST_SUMMARY = 200;
// It blames the user for every refusal, and the reason that follows it says who refused.
const REFUSAL_PREFIX = /^(The user rejected this tool call\. User feedback|Denied by preToolUse hook): */;
const TELLING_ARGUMENTS = [
  "command",
  "agent",
  "task",
  "verdict",
  "files",
  "pattern",
  "path",
  "title",
  "text",
  "skill",
  "idea",
  "targets",
];

/** Turns one session's events into Squad's. The SDK's events hold tools' results unmasked. */
export class Narrator {
  private stream: { messageId: string; masked: MaskedStream } | undefined;
  private readonly calls = new Map<string, { callId: string; tool: string; summary: string }>();
  private readonly streamed = new Map<string, string>();

  constructor(
    private readonly tell: (event: EventBody) => void,
    private readonly mask: Mask,
    private readonly folder: string,
  ) {}

  follow(event: SessionEvent): void {
    switch (event.type) {
      case "assistant.message_start":
        this.stream = undefined;
        break;
      case "assistant.message_delta":
        // A retry may keep the SDK's id, so each start gets one of its own.
        this.stream ??= { messageId: event.id, masked: new MaskedStream(this.mask) };
        this.tellDelta(this.stream.masked.push(event.data.deltaContent));
        break;
      case "assistant.message": {
        const { content: text } = event.data;
        this.tellDelta(this.stream?.masked.end());
        if (text.trim()) this.tell({ type: "message", messageId: this.stream?.messageId ?? event.id, text });
        this.stream = undefined;
        break;
      }
      case "assistant.usage": {
        const { model, inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, duration = 0 } = event.data;
        this.tell({
          type: "usage",
          model,
          inputTokens,
          outputTokens,
          cacheReadTokens,
          durationMs: Math.round(duration),
        });
        break;
      }
      case "tool.execution_start": {
        const { toolCallId: callId, toolName: tool, arguments: args } = event.data;
        const call = { callId, tool, summary: this.shorten(describeCall(tool, args)) };
        this.calls.set(callId, call);
        this.tell({ type: "tool", ...call, status: "started" });
        break;
      }
      case "tool.execution_partial_result":
        if (this.calls.has(event.data.toolCallId)) this.streamed.set(event.data.toolCallId, event.data.partialOutput);
        break;
      case "tool.execution_complete": {
        const { toolCallId, success, error } = event.data;
        const result = event.data.result && { ...event.data.result, streamed: this.streamed.get(toolCallId) };
        this.streamed.delete(toolCallId);
        const call = this.calls.get(toolCallId);
        this.calls.delete(toolCallId);
        if (call && success)
          this.tell({ type: "tool", ...call, status: "done", ...outcomeOf(call.tool, result, this.folder, this.mask) });
        else if (call)
          this.tell({
            type: "tool",
            ...call,
            status: "failed",
            message: this.shorten((error?.message ?? "").replace(REFUSAL_PREFIX, ""), 500),
          });
        break;
      }
      case "session.mcp_servers_loaded":
        for (const { name, status, error } of event.data.servers) {
          if (status !== "failed" && status !== "needs-auth") continue;
          const message = `The MCP server ${name} did not start (${this.shorten(error ?? status)}), so its tools are missing. Check its settings.`;
          this.tell({ type: "warning", message });
        }
        break;
    }
  }

  private tellDelta(text: string | undefined): void {
    if (text && this.stream) this.tell({ type: "delta", messageId: this.stream.messageId, text });
  }

  /** Masked first, since half a secret would no longer be recognised. */
  private shorten(text: string, most = LONGEST_SUMMARY): string {
    const line = this.mask(text).replaceAll(`${this.folder}/`, "").replace(/\s+/g, " ").trim();
    return line.length > most ? `${line.slice(0, most - 1)}…` : line;
  }
}

function describeCall(tool: string, args: unknown): string {
  if (tool === "apply_patch" && typeof args === "string")
    return writesOf(tool, args)
      .map(({ path }) => path)
      .join(" ");
  const given = new Map(Object.entries(args ?? {}));
  const telling = TELLING_ARGUMENTS.flatMap((name) => given.get(name) ?? []);
  return telling.length > 0 ? telling.join(" ") : given.size > 0 ? JSON.stringify(args) : "";
}
