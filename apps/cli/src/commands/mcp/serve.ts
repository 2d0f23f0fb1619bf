import { Writable } from "node:stream";
import { serveMcp } from "@squad/mcp";
import type { Handler } from "../../action.ts";
import { describeFailure } from "../../errors.ts";
import { standardError } from "../../output/streams.ts";

export const serve: Handler<object> = async ({ cwd, project, warn }) => {
  const { root } = await project();
  if (process.stdin.isTTY) {
    standardError().write(`Serving ${root} by MCP. An agent's host starts this command; see: squad mcp --help\n`);
    standardError().write("To stop, press Ctrl+D.\n");
  }
  serveMcp({
    folder: cwd,
    input: process.stdin,
    output: takeStdout(),
    describeFailure,
    onError: (error) => warn(error.message),
  });
  return undefined;
};

/** Sends whatever else is printed to stderr: a TypeScript config is the user's code, and may print. */
function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = standardError().write.bind(standardError());
  return new Writable({ write: (chunk, _encoding, done) => void write(chunk, done) });
}
