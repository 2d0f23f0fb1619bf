import { PassThrough, type Readable, type Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer, type McpProjectOptions } from "./server.ts";

const LONGEST_MESSAGE = 16 * 1024 * 1024;

export interface ServeMcpOptions extends McpProjectOptions {
  /** The host's messages, one on each line. */
  input: Readable;
  output: Writable;
  /** A message could not be read or sent. A tool's failure goes to the agent instead. */
  onError?(error: Error): void;
}

/** Serves a project until `input` ends and every call in hand has its answer. */
export function serveMcp(options: ServeMcpOptions): void {
  const transport = new HostTransport(options.input, options.output);
  serveStdio(() => createServer(options), { transport, onerror: (error) => options.onError?.(error) });
}

/** The SDK drops the calls in hand when its input ends, so it is not told. */
class HostTransport extends StdioServerTransport {
  constructor(
    private readonly input: Readable,
    output: Writable,
  ) {
    // The SDK adds listeners for each answer that waits to be read.
    super(input.pipe(new PassThrough(), { end: false }), output.setMaxListeners(0), { maxBufferSize: LONGEST_MESSAGE });
  }

  override async close(): Promise<void> {
    await super.close();
    this.input.destroy();
  }
}
