import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { errorOn, WIRES } from "./wires.mjs";

/** Where each program tells its model the folder that it works in. */
const FOLDER = /(?:[Ww]orking directory: |<cwd>|Workspace Directories:\*\*\\n\s*- )(\/[^\\<"]+)/g;

/**
 * A model on loopback for all four programs. `script(request)` gives its next step:
 *
 *     { say: text }   { write: path, text }   { shell: command }   { mcp: tool, input }
 *     { hang: true }  { fail: "refuse" | "busy" | "limit", seconds }
 *
 * A request has `program`, `model`, `prompt` (the newest), `prompts` (all of its session), `results` (of the tools
 * called since that prompt) and `body`.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { pathname } = new URL(incoming.url, "http://model");
    const wire = incoming.method === "POST" && WIRES.find(({ serves }) => serves(pathname));
    if (!wire) return response.writeHead(404).end("{}");
    const body = await json(incoming).catch(() => null);
    if (!body) return response.destroy();
    const request = describe(wire, body, pathname);
    // A request with no tools is a program's own errand, such as a title for the session.
    const isErrand = !body.tools?.length || body.text?.format;
    if (!isErrand) requests.push(request);
    const step = isErrand ? { say: "{}" } : await script(request);
    if (step.hang) return;
    if (step.fail) {
      const { status, headers, body: error } = errorOn(wire, step);
      return response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(error));
    }
    const answer = wire.answer({ text: step.say, tool: toolFor(wire, step, body) }, body);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(answer);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A script that takes these steps in turn, and then repeats the last. */
export function inTurn(...steps) {
  return () => (steps.length > 1 ? steps.shift() : steps[0]);
}

function describe(wire, body, path) {
  const conversation = wire.conversation(body);
  const prompts = conversation.flatMap(({ user }) => user ?? []);
  const newest = conversation.findLastIndex(({ user }) => user !== undefined);
  return {
    program: wire.program,
    model: body.model ?? /models\/([^:]+)/.exec(path)?.[1],
    prompt: conversation[newest]?.user ?? "",
    prompts,
    results: conversation.slice(newest + 1).flatMap(({ result }) => result ?? []),
    body,
  };
}

function toolFor(wire, step, body) {
  if (step.shell) return wire.shell(step.shell);
  if (step.mcp) return wire.mcp(step.mcp, step.input);
  if (!step.write) return undefined;
  const folder = [...JSON.stringify(body).matchAll(FOLDER)].at(-1)?.[1] ?? "/nowhere";
  return wire.write(resolve(folder, step.write), step.text ?? `${step.write}\n`);
}
