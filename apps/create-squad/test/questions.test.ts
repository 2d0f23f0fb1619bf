import { chmodSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempProject } from "#testing";
import { skipsTmux, tmuxOf } from "../../../test/support/tmux.ts";

const PROGRAM = fileURLToPath(new URL("../dist/index.js", import.meta.url));

/** Runs create-squad on a tmux server of its own. The result waits for a text on the screen, then presses keys. */
function inTerminal(project) {
  const tmux = tmuxOf(project);
  for (const name of ["claude", "codex"]) {
    project.write(`bin/${name}`, "");
    chmodSync(project.path(`bin/${name}`), 0o755);
  }
  const script = 'PATH=$PWD/bin:$PATH "$0" "$1" shop; echo "exit $?"; read _';
  tmux("new-session", "-d", "-x", "100", "-y", "70", "/bin/sh", "-c", script, process.execPath, PROGRAM);
  onTestFinished(() => void tmux("kill-server"));
  return async (shown, ...keys) => {
    await vi.waitFor(() => expect(tmux("capture-pane", "-p")).toContain(shown), { timeout: 30_000 });
    if (keys.length > 0) tmux("send-keys", ...keys);
  };
}

describe.skipIf(skipsTmux)("in a terminal (needs tmux on the PATH)", () => {
  test("the answers make the team", async () => {
    const project = tempProject({ "shop/go.mod": "" }, { git: false });
    const at = inTerminal(project);
    await at("Go (detected)", "Enter");
    await at("Who is on the team?", "Up", "Enter");
    await at("Which agents?", "Space", "Enter");
    await at("of your own?", "_ada", "Enter");
    await at("cannot be a name", "C-u", "ada", "Enter");
    await at("Which program does", "Down", "Enter");
    await at("Add GitHub workflows?", "Down", "Enter");
    await at("exit 0");
    await at("The team is ready: developer, reviewer, ada.");
    expect(project.read("shop/.squad/squad.config.json")).toContain('"program": "codex"');
    expect(project.read("shop/.github/workflows/squad-ci.yml")).toContain("go test");
  });

  test.each(["C-c", "C-d"])("%s at the last question leaves nothing", async (key) => {
    const project = tempProject({}, { git: false });
    const at = inTerminal(project);
    await at("What kind of project", "Enter");
    await at("Who is on the team?", "Enter");
    await at("Which program does", "Enter");
    await at("Add GitHub workflows?", key);
    await at("exit 130");
    expect(project.has("shop")).toBe(false);
  });
});
