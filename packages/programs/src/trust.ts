import { dirname, join } from "node:path";
import { projectPath } from "@squad/paths";
import * as v from "valibot";
import type { ProgramName } from "./catalogue.ts";
import { maybe } from "./program.ts";
import { homeFolder, readSettings, userFolder } from "./user-settings.ts";

/** Whether a program will load Squad's progress hook, or its MCP server. */
export type TrustState = "not-installed" | "untrusted" | "ready";

export interface Trust {
  hook: TrustState;
  mcp: TrustState;
}

export interface TrustPlace {
  root: string;
  /** The top of the git working tree, if there is one. */
  top?: string | undefined;
  /** The file in which the hook is registered with this program, or null if it is not. */
  hookFile: string | null;
  environment: NodeJS.ProcessEnv;
}

const servers = maybe(v.record(v.string(), v.unknown()));
const names = v.fallback(v.array(v.string()), []);
const withServers = v.object({ mcpServers: servers });

/** Each reads the program's own files, and writes nothing: only the user can give trust. */
export const TRUST_READERS: Record<ProgramName, (place: TrustPlace) => Trust> = { claude, codex, copilot, gemini };

function claude({ root, top = root, hookFile, environment }: TrustPlace): Trust {
  const approvals = { enabledMcpjsonServers: names, enableAllProjectMcpServers: maybe(v.boolean()) };
  const project = v.object({ ...approvals, mcpServers: servers, hasTrustDialogAccepted: maybe(v.boolean()) });
  const { mcpServers, projects = {} } =
    readSettings(
      join(environment.CLAUDE_CONFIG_DIR || homeFolder(environment), ".claude.json"),
      v.object({ mcpServers: servers, projects: maybe(v.record(v.string(), project)) }),
    ) ?? {};
  const trusted = Object.entries(projects).some(([folder, own]) => own.hasTrustDialogAccepted && holds(folder, root));
  const own = Object.entries(projects).find(([folder]) => isSame(folder, root) || isSame(folder, top))?.[1];
  const shared = squadIn(readSettings(join(root, ".mcp.json"), withServers)?.mcpServers);
  const approved = [
    join(userFolder("claude", environment), "settings.json"),
    join(root, ".claude/settings.json"),
    join(root, ".claude/settings.local.json"),
  ]
    .map((file) => readSettings(file, v.object(approvals)))
    .concat(own)
    .some((set) => set?.enableAllProjectMcpServers || set?.enabledMcpjsonServers.includes(shared ?? ""));
  return {
    hook: stateOf(hookFile, trusted),
    mcp: squadIn(mcpServers) || squadIn(own?.mcpServers) ? "ready" : stateOf(shared, trusted && approved),
  };
}

function codex({ root, top = root, hookFile, environment }: TrustPlace): Trust {
  const config = v.object({
    mcp_servers: servers,
    projects: maybe(v.record(v.string(), v.object({ trust_level: maybe(v.string()) }))),
    hooks: maybe(v.object({ state: v.record(v.string(), v.object({ trusted_hash: maybe(v.string()) })) })),
  });
  const user = readSettings(join(userFolder("codex", environment), "config.toml"), config);
  const projects = Object.entries(user?.projects ?? {});
  const entry = projects.find(([folder]) => isSame(folder, root)) ?? projects.find(([folder]) => isSame(folder, top));
  const trusted = entry?.[1].trust_level === "trusted";
  const reviewed = Object.entries(user?.hooks?.state ?? {}).some(
    ([key, { trusted_hash }]) => trusted_hash && key.startsWith(`${hookFile}:session_start:`),
  );
  const shared = squadIn(readSettings(join(root, ".codex/config.toml"), config)?.mcp_servers);
  return {
    hook: stateOf(hookFile, trusted && reviewed),
    mcp: squadIn(user?.mcp_servers) ? "ready" : stateOf(shared, trusted),
  };
}

function copilot({ root, hookFile, environment }: TrustPlace): Trust {
  const folder = userFolder("copilot", environment);
  const config = readSettings(join(folder, "config.json"), v.object({ trustedFolders: names }));
  const trusted = config?.trustedFolders.some((trustedFolder) => holds(trustedFolder, root)) ?? false;
  const serverIn = (file: string): string | undefined => squadIn(readSettings(file, withServers)?.mcpServers);
  const shared = serverIn(join(root, ".mcp.json")) ?? serverIn(join(root, ".github/mcp.json"));
  return {
    hook: stateOf(hookFile, trusted),
    mcp: serverIn(join(folder, "mcp-config.json")) ? "ready" : stateOf(shared, trusted),
  };
}

function gemini({ root, hookFile, environment }: TrustPlace): Trust {
  const folder = userFolder("gemini", environment);
  const security = maybe(v.object({ folderTrust: v.object({ enabled: v.boolean() }) }));
  const user = readSettings(join(folder, "settings.json"), v.object({ mcpServers: servers, security }));
  const file = environment.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder, "trustedFolders.json");
  // The rule with the longest path decides.
  const [rule] = Object.entries(readSettings(file, v.record(v.string(), v.string())) ?? {})
    .filter(([path, level]) => holds(level === "TRUST_PARENT" ? dirname(path) : path, root))
    .sort(([a], [b]) => b.length - a.length);
  const forced = environment.GEMINI_CLI_TRUST_WORKSPACE;
  const trusted =
    forced === "true" ||
    (forced !== "false" && (user?.security?.folderTrust.enabled === false || !!rule?.[1].startsWith("TRUST_")));
  const shared = readSettings(join(root, ".gemini/settings.json"), withServers);
  // In a folder that it does not trust, it starts not even the user's own servers.
  return {
    hook: stateOf(hookFile, trusted),
    mcp: stateOf(squadIn({ ...user?.mcpServers, ...shared?.mcpServers }), trusted),
  };
}

/** The name under which Squad's server is listed. */
function squadIn(listed: Record<string, unknown> = {}): string | undefined {
  const command = v.object({ command: v.string(), args: names });
  return Object.keys(listed).find((name) => {
    const server = v.safeParse(command, listed[name]);
    if (!server.success) return false;
    const words = [server.output.command, ...server.output.args];
    return name === "squad" || (words.includes("mcp") && words.some((word) => /(^|[\\/])squad(\.cmd)?$/.test(word)));
  });
}

function stateOf(installed: string | null | undefined, trusted: boolean): TrustState {
  if (!installed) return "not-installed";
  return trusted ? "ready" : "untrusted";
}

function holds(folder: string, path: string): boolean {
  return projectPath(folder, path) !== null;
}

function isSame(folder: string, path: string): boolean {
  return projectPath(folder, path) === "";
}
