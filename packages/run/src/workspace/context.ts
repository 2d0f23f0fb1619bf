import { posix } from "node:path";
import type { Branches } from "@squad/git";
import type { Signer } from "@squad/git/internal";
import type { WorkspaceOptions } from "./workspace.ts";

/** What the parts of a workspace share. Among them, paths are from the top of the working tree. */
export interface WorkspaceContext {
  options: WorkspaceOptions;
  branches: Branches;
  signer: Signer;
  /** The top of the user's checkout. */
  checkout: string;
  /** The user's ignored files that each worktree gets a copy of. */
  included(): Promise<string[]>;
  warn(message: string): void;
}

export function toProject({ options }: WorkspaceContext, path: string): string {
  const { prefix } = options.repository;
  return path.startsWith(prefix) ? path.slice(prefix.length) : posix.relative(`/${prefix}`, `/${path}`);
}

export function toTop({ options }: WorkspaceContext, file: string): string {
  return posix.join(options.repository.prefix, file);
}
