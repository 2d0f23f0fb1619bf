import { resolve } from "node:path";
import type { MCPServerConfig } from "@github/copilot-sdk";
import { type CompiledTeam, type McpServer, type Provider, resolveEnv } from "@squad/config";
import { serverTools } from "./tool-names.ts";

// A turn's own timer rests during a tool, so a server that never answers needs a limit of its own.
const CALL_PATIENCE_MS = 300_000;
const SECRET_NAME = /auth|key|token|secret|passw|cookie|credential/i;

/** A key from a file with CRLF line ends keeps its `\r`, which no HTTP header may hold. */
export function resolveProvider(written: Provider, env: NodeJS.ProcessEnv): Provider {
  const provider = resolveEnv(written, "provider", env);
  return { ...provider, apiKey: provider.apiKey?.trim(), bearerToken: provider.bearerToken?.trim() };
}

/**
 * The runtime applies `modelId` and `wireModel` only to a session whose model is one of the two, and needs both to
 * tell a deployment's name from a model's. Another model is called by its own name.
 */
export function providerFor(provider: Provider, model: string | undefined): Provider {
  const { modelId, wireModel = model } = provider;
  return modelId && wireModel ? { ...provider, wireModel } : provider;
}

/** The servers that `tools` leaves any use for. A server that an agent cannot call is not started. */
export function serversFor(
  { tools, mcpServers }: { tools: string[]; mcpServers: Record<string, McpServer> },
  root: string,
  env: NodeJS.ProcessEnv,
): Record<string, MCPServerConfig> {
  const servers = Object.entries(mcpServers).flatMap(([name, written]) => {
    const allowed = serverTools(tools, name, written.tools);
    if (allowed.length === 0) return [];
    const server = { timeout: CALL_PATIENCE_MS, ...resolveEnv(written, `mcpServers.${name}`, env), tools: allowed };
    if (server.type === "stdio" && server.workingDirectory)
      server.workingDirectory = resolve(root, server.workingDirectory);
    return [[name, server]];
  });
  return Object.fromEntries(servers);
}

/** The values that the config hands to a provider or server as credentials. */
export function secretsOf({ provider, agents }: CompiledTeam, env: NodeJS.ProcessEnv): string[] {
  const servers = agents.flatMap(({ mcpServers }) => Object.values(mcpServers));
  const settings = [
    { key: provider?.apiKey ?? "", token: provider?.bearerToken ?? "" },
    provider?.headers,
    ...servers.map((server) => (server.type === "stdio" ? server.env : server.headers)),
  ];
  const named = settings.flatMap((values) => Object.entries(values ?? {})).filter(([name]) => SECRET_NAME.test(name));
  // A variable can also stand in an address or among a command's arguments.
  const variables = JSON.stringify([provider, servers]).match(/\$\{\w+\}/g) ?? [];
  return [...named.map(([, written]) => written), ...variables.filter((name) => SECRET_NAME.test(name))].flatMap(
    (written) => {
      try {
        return resolveEnv(written, "", env);
      } catch {
        // A variable that is not set is reported when it is needed.
        return [];
      }
    },
  );
}
