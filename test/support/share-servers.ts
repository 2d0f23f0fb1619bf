import { once } from "node:events";
import { createServer } from "node:http";
import { startServer } from "./servers.mjs";

/** Vitest's global set-up. Each database server starts when a test first asks for it, and serves the whole run. */
export default async function shareServers({ provide }) {
  const started = new Map();
  const desk = createServer(async (request, response) => {
    const kind = request.url.slice(1);
    if (!started.has(kind)) started.set(kind, startServer(kind));
    // An idle connection could time out just as a busy test asks again.
    response.setHeader("connection", "close");
    response.end(JSON.stringify(await started.get(kind).catch((error) => ({ error: error.message }))));
  }).listen(0, "127.0.0.1");
  await once(desk, "listening");
  provide("serverDesk", `http://127.0.0.1:${desk.address().port}`);
  return async () => {
    desk.close().closeAllConnections();
    for (const { value } of await Promise.allSettled(started.values())) await value?.remove();
  };
}
