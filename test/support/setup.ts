import { mkdtempSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

// Tests must not depend on the developer's git settings or identity.
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});

// Nor may they reach the developer's own team.
delete process.env.SQUAD_REGISTRY_URL;

// Runs keep their worktrees under the user's state folder.
const stateFolder = mkdtempSync(join(tmpdir(), "squad-state-"));
process.env.XDG_STATE_HOME = stateFolder;
afterAll(() => rmSync(stateFolder, { recursive: true, force: true }));
