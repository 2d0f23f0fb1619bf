import { request } from "node:http";
import { onTestFinished } from "vitest";
import { servePage } from "../src/server/serve.ts";

interface Asking {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

/** Serves a project's page until the test ends. */
export async function served(root: string) {
  const server = await servePage(root);
  onTestFinished(server.close);
  const { origin, searchParams } = new URL(server.url);
  const cookie = `squad-ui-${server.port}=${searchParams.get("token")}`;
  /** Sends the path and the headers exactly as they are given, which `fetch` would not. */
  const ask = (path: string, { body, ...options }: Asking = {}) =>
    new Promise<{ status: number; headers: Record<string, unknown>; text: string }>((resolve, reject) => {
      request({ host: "127.0.0.1", port: server.port, path, agent: false, ...options }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text });
      })
        .on("error", reject)
        .end(body);
    });
  const parsed = async (answer: ReturnType<typeof ask>) => JSON.parse((await answer).text);
  return {
    ...server,
    origin,
    cookie,
    ask,
    get: (route: string, query = {}) =>
      parsed(ask(`/api/${route}?${new URLSearchParams(query)}`, { headers: { cookie } })),
    post: (route: string, body: object) =>
      parsed(ask(`/api/${route}`, { method: "POST", headers: { cookie, origin }, body: JSON.stringify(body) })),
  };
}
