import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { isRunning, tempProject } from "#testing";
import { skipsTmux, tmuxOf } from "../../../test/support/tmux.ts";

const SQUAD = `'${process.execPath}' '${fileURLToPath(new URL("../dist/index.js", import.meta.url))}'`;
const AGENT = `
name=\${SQUAD_TASK_ID##*#}
if grep -q Portuguese "$SQUAD_PROMPT_FILE"; then echo olá > $name.txt; exit; fi
if [ $name = T2 ]; then echo "SQUAD-QUESTION: Which language?"; exit; fi
echo half done > T1.txt; echo thinking hard; exec sleep 600
`;
const RUN = `${SQUAD} team run plan --agents ada,bo --exec 'sh agent.sh'`;
const PATIENCE = { timeout: 60_000 };

/** A shell in a project whose T1 hangs and whose T2 asks. */
function terminal() {
  const project = tempProject({
    "plan/tasks.md": "- [ ] T1 [P] Ponder `T1.txt`\n- [ ] T2 [P] Greet in `T2.txt`\n",
    "agent.sh": AGENT,
  });
  project.commit();
  const tmux = tmuxOf(project, { LANG: "C.UTF-8" });
  // Unlike bash, sh does not mend a terminal that a command has left raw.
  tmux("new-session", "-d", "-x", "80", "-y", "24", "PS1='ready$ ' sh");
  onTestFinished(async () => {
    tmux("kill-server");
    const pid = Number(project.read("../pid"));
    if (isRunning(pid)) process.kill(pid);
    await expect.poll(() => isRunning(pid), PATIENCE).toBe(false);
  });
  const screen = () => tmux("capture-pane", "-p");
  const press = (...keys) => tmux("send-keys", ...keys);
  const sees = (text) => expect.poll(screen, PATIENCE).toMatch(text);
  const start = (line, after = "") => press(`(sh -c 'echo $PPID' > ../pid; exec ${line}) ${after}`, "Enter");
  async function isRestored() {
    await sees(/ready\$\s*$/);
    project.write("../modes", "");
    press("stty -a > ../modes", "Enter");
    await expect.poll(() => project.read("../modes"), PATIENCE).toMatch(/\sicanon.*\secho\s/s);
  }
  return { project, tmux, screen, press, sees, start, isRestored };
}

describe.skipIf(skipsTmux)("in a terminal (needs tmux on the PATH)", () => {
  test("a run is steered to its end by keys alone", async () => {
    const { project, tmux, press, sees, start, isRestored } = terminal();
    start(`${RUN} --review me`);
    await sees(/> T2 +asking .*Which language\?\n +T1 +working .*thinking hard/);
    tmux("set-buffer", "Sy", ";", "paste-buffer", "-p");
    press("Enter", "Portuguese", "Enter");
    await sees(/> T2 +review +you/);
    press("d");
    await sees(/The diff of T2.*\+olá/s);
    press("q", "r");
    await sees("T2 is in review, and has neither failed");

    press("Down", "l");
    await sees(/The log of T1.*thinking hard/s);
    press("q", "r");
    await sees("Interrupt T1, and have it go on? y/n");
    press("y");
    await sees(/T1 +working .*attempt 2.*thinking hard/);
    press("p");
    await sees("Paused. 0 of 2");
    press("Down", "s", "n", "p");
    await sees(/\n0 of 2 merged.*\n.*\n> T1 +working/);
    press("s", "y");
    await sees(/> T1 +stopped/);
    press("r");
    await sees(/T1 +working .*attempt 3/);
    press("a");
    await sees("Approve T2? y/n");
    press("y");
    await sees(/1 of 2 merged.*\n> T1/);
    press("t", "Portuguese", "Enter");
    await sees(/> T1 +review/);
    press("a", "y");
    await sees("2 of 2 tasks merged");
    expect(project.git("show", "squad/plan:T1.txt")).toBe("olá\n");
    await isRestored();
  }, 240_000);

  test("the view survives a resize and Ctrl-Z, and a signal keeps a half-typed answer", async () => {
    const { project, tmux, screen, press, sees, start, isRestored } = terminal();
    start(RUN);
    await sees(/> T2 +asking/);
    tmux("resize-window", "-x", "32", "-y", "20");
    await sees(/> T2 +asking +Which.*\nEnter answer .*\? keys\s*$/s);
    tmux("resize-window", "-x", "100", "-y", "30");
    await sees("p pause");
    expect(screen().match(/0 of 2 merged/g)).toHaveLength(1);
    press("C-z");
    await isRestored();
    press("fg", "Enter");
    await sees(/\? keys\s*$/);
    press("t", "Half a th");
    await sees("> Half a th");
    process.kill(Number(project.read("../pid")), "SIGTERM");
    await sees(/squad team tell T2 'Half a th'.*Stopped, with 0 of 2/s);
    await isRestored();
  }, 240_000);

  test("a run in the background leaves the keyboard alone, and watch steers it", async () => {
    const { project, press, sees, start, isRestored } = terminal();
    start(RUN, "&");
    await sees(/To answer: squad team tell T2.*\n {2}T2 +asking/s);
    press(`${SQUAD} team stop`, "Enter");
    await sees("Stopped, with 0 of 2");
    start(`${RUN} --resume --wait 1h > /dev/null 2>&1`, "&");
    await expect.poll(() => project.json(["team", "runs"]).runs[0].state, PATIENCE).toBe("running");
    press(`${SQUAD} team watch`, "Enter");
    await sees(/Run squad\/plan\n.*\n> T2 +asking/);
    press("Enter", "Portuguese", "Enter");
    await sees("1 of 2 merged");
    press("S", "y");
    await sees("Run squad/plan (ended)");
    // As it exits, the run puts the terminal back as it found it.
    await expect.poll(() => isRunning(Number(project.read("../pid"))), PATIENCE).toBe(false);
    press("q");
    await isRestored();
    expect(project.git("show", "squad/plan:T2.txt")).toBe("olá\n");
  }, 240_000);
});
