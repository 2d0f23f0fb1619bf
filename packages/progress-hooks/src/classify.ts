import type { FoundFile } from "./find.ts";

export interface HostSession {
  sessionId?: string | undefined;
  /** Why the session starts: `startup`, `resume`, `clear`, `compact` or whatever else the host calls it. */
  source?: string | undefined;
}

export interface Classified<File> {
  /** The session's own file; or the legacy file, if there is no other. */
  own: File | undefined;
  /** The files of other sessions, which may or may not still be running. */
  orphans: File[];
}

/** A compaction happens in the middle of work, so it has no orphans. */
export function classifyProgressFiles<File extends FoundFile>(files: File[], session: HostSession): Classified<File> {
  const named = files.filter((file) => file.sessionId !== null);
  const own = named.length === 0 ? files[0] : named.find((file) => file.sessionId === session.sessionId);
  return { own, orphans: session.source === "compact" ? [] : named.filter((file) => file !== own) };
}
