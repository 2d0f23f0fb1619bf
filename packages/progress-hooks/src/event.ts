import type { Readable } from "node:stream";
import type { HostSession } from "./classify.ts";
import { decode } from "./read.ts";
import { isSessionId } from "./render.ts";

const LONGEST_WAIT_MS = 750;
const MOST_BYTES = 1_048_576;

export interface HostEvent extends HostSession {
  /** Where the session stands, which may be below the project's root. */
  folder?: string | undefined;
}

/** Reads the host's JSON. Input that is missing, late, broken or over 1 MB gives an event that says nothing. */
export function readEvent(input: Readable & { isTTY?: boolean }, warn: (message: string) => void): Promise<HostEvent> {
  if (input.isTTY) return Promise.resolve({});
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    const finish = (event: HostEvent = {}): void => {
      clearTimeout(timer);
      input.destroy();
      resolve(event);
    };
    // On a busy machine the time may be up before input that has arrived is seen: look once more.
    const timer = setTimeout(() => setImmediate(finish), LONGEST_WAIT_MS);
    input.on("end", () => finish());
    input.on("error", () => finish());
    input.on("data", (chunk: Buffer | string) => {
      bytes = Buffer.concat([bytes, Buffer.from(chunk)]);
      if (bytes.length > MOST_BYTES) {
        warn("The hook's input is over 1 MB, and was ignored.");
        return finish();
      }
      // A host may leave the pipe open, so the event ends where its JSON does.
      const event = parseEvent(decode(bytes));
      if (event) finish(event);
    });
  });
}

/** The hosts spell the same three things differently, and no two spellings clash. */
export function parseEvent(text: string): HostEvent | undefined {
  try {
    const json = JSON.parse(text);
    return {
      sessionId: [json.session_id, json.sessionId, json.conversation_id].find(isSessionId),
      source: typeof json.source === "string" ? json.source : undefined,
      folder: [json.cwd, json.workspace_roots?.[0]].find((path) => typeof path === "string" && path !== ""),
    };
  } catch {
    return undefined;
  }
}
