import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { SquadError } from "@squad/errors";
import { openProject } from "@squad/project";
import type { Afresh } from "./afresh.ts";
import { createApp } from "./app.ts";

const LOOPBACK = "127.0.0.1";
const REFUSALS: Record<string, string> = { EADDRINUSE: "is in use", EACCES: "needs rights that you lack" };

export interface PageServer {
  /** Holds the token, so whoever has it can steer the project. */
  url: string;
  port: number;
  /** Ends every connection, and waits for the changes that are under way. */
  close(): Promise<void>;
}

export interface PageOptions {
  /** Default: 0, which picks a free one. */
  port?: number | undefined;
  onWarning?: (message: string) => void;
}

/** Serves the live page of the project that `folder` is in, on loopback. */
export async function servePage(
  folder: string,
  { port: wanted = 0, onWarning }: PageOptions = {},
): Promise<PageServer> {
  const project = await openProject(folder, { onWarning });
  const afresh: Afresh = async (use) => {
    const opened = await openProject(project.root, { onWarning });
    return use(opened).finally(opened.close);
  };
  const token = randomBytes(24).toString("base64url");
  const port = (): number => bound;
  const answer = getRequestListener(createApp({ project, afresh, token, port }).fetch, {
    overrideGlobalObjects: false,
  });
  const answering = new Set<Promise<void>>();
  const server = createServer((request, response) => {
    const answered = answer(request, response).finally(() => answering.delete(answered));
    answering.add(answered);
  });
  await once(server.listen(wanted, LOOPBACK), "listening").catch((error: NodeJS.ErrnoException) => {
    const refusal = REFUSALS[error.code ?? ""];
    if (!refusal) throw error;
    throw new SquadError(
      "port-refused",
      `Port ${wanted} ${refusal}. Name another, or leave --port out for a free one.`,
    );
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://${LOOPBACK}:${bound}/?token=${token}`,
    port: bound,
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await Promise.allSettled(answering);
      await project.close();
    },
  };
}
