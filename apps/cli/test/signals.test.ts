import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { isRunning, type TestProject, tempProject } from "#testing";
import { skipsTmux, tmuxOf } from "../../../test/support/tmux.ts";

const SQUAD = `'${process.execPath}' '${fileURLToPath(new URL("../dist/index.js", import.meta.url))}'`;
const PATIENCE = { timeout: 100_000 };
const RUN = ["team", "run", "plan", "--agents", "ada", "--verify", "true", "--exec"];
// In the tests' environment, $HOME is the folder around the project.
const WORK = 'echo a >> a.txt; touch "$HOME/worked"';

function planned(files: Record<string, string> = {}) {
  const project = tempProject({ "plan/tasks.md": "- [ ] T1 Write `a.txt`\n", ...files });
  project.commit();
  return project;
}

function writeProgram(project: TestProject, name: string, script: string) {
  project.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
  chmodSync(project.path(`../bin/${name}`), 0o755);
  return project.path(`../bin/${name}`);
}

/** Runs Squad as a terminal's job. `script` comes before each git, and has the real one as `$GIT`. */
async function runAsJob(project: TestProject, args: string[], script: string) {
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeProgram(project, "git", `GIT='${git}'\n${script}\nexec "$GIT" "$@"`);
  const env = { PATH: project.path("../bin") + delimiter + process.env.PATH };
  const child = project.start(args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const printed = Promise.all([child.stdout?.toArray(), child.stderr?.toArray()]);
  const [status, signal] = await once(child, "exit");
  return { status, signal, output: (await printed).flat().join("") };
}

describe.each(["INT", "HUP"])("SIG%s for the whole job", (signal) => {
  /** The signal comes when git has done the step, and before Squad has heard so. */
  const after = (step: string) => `case "$*" in *"${step}"*)
    if [ -e "$HOME/worked" ] && mkdir "$HOME/sent" 2>/dev/null; then "$GIT" "$@" && kill -${signal} -$PPID; exit; fi
  esac`;

  test.each([
    ["plain", ""],
    ["filtered", "cat"],
  ])("as a task lands in a %s repository leaves it merged", async (_, filter) => {
    const project = planned();
    if (filter) project.git("config", "filter.any.clean", filter);
    const { status, output } = await runAsJob(project, [...RUN, WORK], after("update-ref refs/heads/squad/plan "));
    expect(output).toContain("1 of 1 task merged");
    expect([status, project.has("../sent"), project.git("show", "squad/plan:a.txt")]).toEqual([0, true, "a\n"]);
  });

  test("as work is saved does not fail the save", async () => {
    const project = planned();
    const { output } = await runAsJob(project, [...RUN, WORK], after("update-ref --stdin"));
    expect(output).toContain("Stopping the workers");
    expect(output).not.toContain("git failed");
    project.run([...RUN, "true", "--resume"]);
    expect(project.git("show", "squad/plan:a.txt")).toBe("a\n");
  });

  test("that ends a child again and again before git has run costs nothing", async () => {
    const project = planned();
    const script = `case "$*" in *commit-tree*)
      for time in 1 2 3; do mkdir "$HOME/sent-$time" 2>/dev/null && kill -${signal} $$; done
    esac`;
    const { status, output } = await runAsJob(project, [...RUN, WORK], script);
    expect(output).not.toContain("git failed");
    expect([status, project.has("../sent-3")]).toEqual([0, true]);
  });
});

test("a shutdown, which signals git too, leaves a task that has landed merged", async () => {
  const script = `case "$*" in *"update-ref refs/heads/squad/plan "*)
    [ -e "$HOME/worked" ] && mkdir "$HOME/sent" 2>/dev/null && "$GIT" "$@" && kill -TERM $PPID $$
  esac`;
  const { output } = await runAsJob(planned(), [...RUN, WORK], script);
  expect(output).toContain("1 of 1 task merged");
  expect(output).toContain("Stopping the workers");
});

test("a Ctrl-C that ends Squad ends its git too", async () => {
  const project = planned();
  const script = 'mkdir "$HOME/sent" || exec "$GIT" "$@"; echo $$ > "$HOME/pid"; kill -INT -$PPID; exec sleep 200';
  expect((await runAsJob(project, ["tidy"], script)).signal).toBe("SIGINT");
  await expect.poll(() => isRunning(Number(project.read("../pid"))), PATIENCE).toBe(false);
});

describe.skipIf(skipsTmux)("in a terminal (needs tmux on the PATH)", () => {
  /** A shell that outlives the terminal notes how Squad ended. */
  function inTerminal(project: TestProject, args: string[]) {
    const line = `${SQUAD} ${args.map((arg) => `'${arg}'`).join(" ")}`;
    const job = writeProgram(project, "job", `ulimit -c 0; trap : HUP\n${line}\necho $? > ../status`);
    const tmux = tmuxOf(project);
    tmux("new-session", "-d", "sh", "-c", '"$0"; read -r _', job);
    let isOpen = true;
    const close = () => {
      if (isOpen) tmux("kill-server");
      isOpen = false;
    };
    const status = async () => {
      await expect.poll(() => project.has("../status") && project.read("../status"), PATIENCE).toMatch(/\n/);
      return Number(project.read("../status"));
    };
    onTestFinished(async () => {
      close();
      await status();
    });
    return { close, status, screen: () => tmux("capture-pane", "-p") };
  }

  test("closing it saves a run's work, and Squad exits as after Ctrl-C", async () => {
    const project = planned();
    const { close, status } = inTerminal(project, [...RUN, `${WORK}; sleep 200`]);
    await expect.poll(() => project.has("../worked"), PATIENCE).toBe(true);
    close();
    expect([await status(), project.git("show", "squad/plan--1-t1:a.txt")]).toEqual([1, "a\n"]);
  });

  test.each([
    ["ui", "Ctrl-C stops"],
    ["team watch", "leaves."],
  ])("closing it ends squad %s cleanly", async (command, ready) => {
    const { close, status, screen } = inTerminal(planned(), command.split(" "));
    await expect.poll(screen, PATIENCE).toContain(ready);
    close();
    expect(await status()).toBe(0);
  });
});
