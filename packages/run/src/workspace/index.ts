export { readDiff } from "@squad/git/internal";
export { missingInstallHint } from "./install-inputs.ts";
export { openWorkspace, readWorkingDiff } from "./open-workspace.ts";
export type * from "./workspace.ts";
export { WorkspaceError } from "./workspace-error.ts";
export { leftWorktrees } from "./worktree-record.ts";
