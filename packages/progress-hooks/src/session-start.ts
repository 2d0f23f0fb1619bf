import type { Readable } from "node:stream";
import { resolve } from "./builtins.ts";
import { classifyProgressFiles, type HostSession } from "./classify.ts";
import { type HostEvent, parseEvent, readEvent } from "./event.ts";
import { ageProgressFiles, type FoundFile, findProgressFiles } from "./find.ts";
import { CONTRACTS, HOSTS } from "./hosts.ts";
import { projectRootOf } from "./project-root.ts";
import { type ReadFile, readProgressFile } from "./read.ts";
import { renderReport } from "./render.ts";

/** About as many as fit in a report. Only these are opened. */
const MOST_SHOWN = 50;

export interface SessionStartOptions {
  /** One of `HOSTS`. Default: `claude`. */
  host?: string | undefined;
  /** The host's JSON, or a stream of it, which is closed once read. */
  input: string | Readable;
  env?: Record<string, string | undefined>;
  /** Where to look from if the host names no folder. */
  cwd?: string | undefined;
  /** Gives JSON to Claude Code too, in place of plain text. */
  json?: boolean | undefined;
  onWarning?: (message: string) => void;
}

/** The whole hook: gives what to print for the host. It only reads, and never rejects. */
export async function sessionStart(options: SessionStartOptions): Promise<string> {
  const { input, host: name = "claude", env = {}, cwd = ".", onWarning = (): void => {} } = options;
  const host = HOSTS.find((known) => known === name);
  if (!host) {
    onWarning(`${JSON.stringify(name)} is not a host. Give --host one of: ${HOSTS.join(", ")}.`);
    return "";
  }
  const { projectVariable = "", envelope } = CONTRACTS[host];
  let event: HostEvent = {};
  let text: string;
  try {
    event = typeof input === "string" ? (parseEvent(input) ?? {}) : await readEvent(input, onWarning);
    const named = env[projectVariable];
    text = reportOn(named ? resolve(named) : projectRootOf(event.folder ?? cwd), event);
  } catch (error) {
    onWarning(`Progress files could not be listed: ${(error as Error).message}`);
    text = renderReport({ root: cwd, sessionId: event.sessionId, orphans: [] });
  }
  if (host === "claude" && !options.json) return text && `${text}\n`;
  return `${JSON.stringify(envelope(text))}\n`;
}

function reportOn(root: string, session: HostSession): string {
  const { own, orphans } = classifyProgressFiles(findProgressFiles(root), session);
  const readNewest = (files: FoundFile[]): ReadFile[] =>
    ageProgressFiles(root, files)
      .slice(0, MOST_SHOWN)
      .map((file) => readProgressFile(root, file));
  return renderReport({
    root,
    sessionId: session.sessionId,
    own: own && readNewest([own])[0],
    orphans: readNewest(orphans),
    orphanCount: orphans.length,
  });
}
