import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isRunning, tempProject } from "#testing";
import { call, scripted, startModel } from "../../../test/support/model.ts";
import { skipsTmux, tmuxOf } from "../../../test/support/tmux.ts";

const KEY = "key-that-is-never-shown";
const sleeper = call("bash", { command: "echo $$ $PPID > pids; exec sleep 600", description: "wait" });

async function setUp(steps, files = {}) {
  const model = await startModel(scripted(steps));
  onTestFinished(model.close);
  const config = {
    defaultModel: "boss",
    agents: { dev: { model: "dev", tools: ["create", "edit", "shell"] } },
    provider: { baseUrl: model.url, apiKey: "${MODEL_KEY}" },
  };
  const project = tempProject({
    ".squad/squad.config.json": JSON.stringify(config),
    ".squad/agents/dev/charter.md": "CHARTER-dev",
    ...files,
  });
  project.commit();
  // The model answers from this process, so the command cannot be waited for synchronously.
  function start(args: string[], input = "") {
    const child = project.start(["start", ...args], {
      stdio: "pipe",
      env: { MODEL_KEY: KEY, COPILOT_OFFLINE: "true" },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.end(input);
    const texts = [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join(""));
    const ended = Promise.all([once(child, "close"), ...texts]).then(([[status], stdout, stderr]) => ({
      status,
      stdout,
      stderr,
    }));
    return Object.assign(ended, { child });
  }
  async function runningCommand() {
    await expect.poll(() => project.has("pids") && project.read("pids"), { timeout: 60_000 }).toMatch(/\n/);
    return project.read("pids").trim().split(" ").map(Number);
  }
  return { model, project, start, runningCommand };
}

const eventsIn = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a request is done, recorded without its key, and undone as one operation", async () => {
  const { project, start } = await setUp(
    {
      boss: [call("delegate", { agent: "dev", task: "write" })],
      dev: [
        call("create", { path: "new/b.txt", file_text: "b" }),
        call("edit", { path: "a.txt", old_str: "mine", new_str: "theirs" }),
        call("record_decision", { title: "Use UTC", body: "Always." }),
      ],
    },
    { "a.txt": "mine" },
  );
  const { status, stdout, stderr } = await start(["-p", "Do it", "--json"]);
  const events = eventsIn(stdout);
  expect([status, stderr, events[0].type]).toEqual([0, "", "ready"]);
  expect(events.at(-1)).toMatchObject({ type: "done", status: "completed", files: ["a.txt", "new/b.txt"] });
  expect(project.git("status", "--porcelain")).toBe(" M a.txt\n?? .squad/decisions/\n?? new/\n");
  const files = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual([]);

  expect(project.json(["usage"]).total).toMatchObject({ calls: 6, inputTokens: 600 });
  expect(project.run(["log", "--type", "decision"]).stdout).toMatch(/dev +decision +Decided: Use UTC/);
  expect(project.json(["undo"]).operation).toBe(events.at(-1).operation);
  expect([project.read("a.txt"), project.has("new")]).toEqual(["mine", false]);
});

test("lines on stdin are a chat, which goes on after a failure and exits 1", async () => {
  const { start } = await setUp(
    { dev: [{ status: 403 }, { text: "one\n\u001b[2Jtwo" }] },
    { "docs/plans/.cpm-progress-abc.md": "**Skill**: cpm:do" },
  );
  const { status, stdout, stderr } = await start(
    [],
    "@dev fail\n@nobody hi\n/agents\n@dev again\n/usage\n/exit\n@dev never\n",
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/^dev +│ .*refused the key/);
  expect(stdout).toMatch(
    /1 progress file[\s\S]*no agent "nobody"[\s\S]*create, edit, shell\ndev +│ one\ndev +│ \\u001b\[2Jtwo\n.*CALLS/,
  );
  expect(stdout).not.toContain("is done");
});

test("the coordinator adds, lists and plans tasks, and with no one to ask it runs none", async () => {
  const { model, project, start } = await setUp(
    {
      boss: [
        call("add_task", { title: "Mend the roof", files: ["roof.txt"] }),
        call("list_tasks", {}),
        call("plan_tasks", { targets: ["tasks.md"] }),
        call("run_tasks", { targets: ["tasks.md"] }),
      ],
    },
    { "tasks.md": "- [ ] T1 Paint `door.txt`\n", "gone.txt": "old\n" },
  );
  project.write("new file.txt", "fresh\n");
  rmSync(project.path("gone.txt"));
  const before = project.git("status", "--porcelain");
  const { status, stdout } = await start(["--allow-shell"], "Note it\n/tasks\n/diff\n");
  expect(status).toBe(0);
  expect(model.resultsOf("boss")).toEqual([
    expect.stringMatching(/^Added as /),
    expect.stringContaining("(open task): Mend the roof"),
    expect.stringMatching(/1 task in 1 wave.\nWave 1: .*Paint/),
    expect.stringMatching(/needs the user's consent.*squad team run tasks.md/),
  ]);
  expect(stdout).toMatch(/open +Mend the roof\ngone.txt \(deleted\)\n.*\n-old\nnew file.txt \(new\)\n.*\n\+fresh\n$/);
  expect([project.git("status", "--porcelain"), project.git("branch", "--list", "squad/*")]).toEqual([before, ""]);
});

test("a team store that cannot be opened is a warning among the events, and the work goes on", async () => {
  const { start } = await setUp({}, { ".squad/.state/team.db": "not a database ".repeat(100) });
  const { status, stdout, stderr } = await start(["-p", "@dev go", "--json"]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(eventsIn(stdout).filter(({ type }) => type === "warning")).toMatchObject([
    { message: expect.stringContaining("squad team watch") },
  ]);
});

test("-p takes a chat command too, and an unknown one is a failure", async () => {
  const lockouts = [{ path: "a.txt", author: "dev", reviewer: "rev", reason: "wrong" }];
  const { model, project, start } = await setUp({});
  project.write(".squad/.state/lockouts.json", JSON.stringify({ version: 1, lockouts }));
  expect(await start(["-p", "/unlock"])).toMatchObject({ status: 0, stdout: "dev may change a.txt again.\n" });
  expect(await start(["-p", "/unlok"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no /unlok") });
  expect((await start([], "/unlok\n")).status).toBe(1);
  expect(model.requests).toEqual([]);
});

test("after kill -9 nothing is left running, and the work can be resumed or undone", async () => {
  const { model, project, start, runningCommand } = await setUp({
    dev: [call("create", { path: "a.txt", file_text: "a" }), sleeper],
  });
  const first = start(["-p", "@dev FIRST-REQUEST", "--allow-shell"]);
  const pids = await runningCommand();
  expect(project.json(["agent", "list"]).agents).toMatchObject([{ name: "dev", state: "working" }]);
  first.child.kill("SIGKILL");
  await expect.poll(() => pids.filter(isRunning), { timeout: 20_000 }).toEqual([]);
  const tools = model.toolsOf("dev");

  expect(await start(["-p", "go on", "--agent", "dev", "--resume"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("squad undo"),
  });
  expect(model.seenBy("dev")).toMatch(/CHARTER-dev.*FIRST-REQUEST.*go on/);
  expect(model.toolsOf("dev")).toEqual(tools);
  expect(project.json(["agent", "list"]).agents).toMatchObject([{ name: "dev", state: "idle" }]);
  project.run(["undo"]);
  expect(project.has("a.txt")).toBe(false);
});

test("SIGTERM stops the turn and its command", async () => {
  const { start, runningCommand } = await setUp({ dev: [sleeper] });
  const run = start(["-p", "@dev wait", "--allow-shell", "--json"]);
  const pids = await runningCommand();
  run.child.kill("SIGTERM");
  const { status, stdout } = await run;
  expect([status, eventsIn(stdout).at(-1).status, pids.filter(isRunning)]).toEqual([1, "stopped", []]);
});

describe.skipIf(skipsTmux)("in a terminal (needs tmux on the PATH)", () => {
  /** The chat under a shell, on a tmux server of its own. */
  async function chat(steps, flags = "--agent dev") {
    const { model, project } = await setUp(steps);
    const tmux = tmuxOf(project, { MODEL_KEY: KEY, COPILOT_OFFLINE: "true" });
    tmux("new-session", "-d", "-x", "60", "-y", "40", "HISTFILE= bash --norc");
    onTestFinished(async () => {
      tmux("kill-server");
      const pid = Number(project.read("../pid"));
      await vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 30_000 });
    });
    const screen = () => tmux("capture-pane", "-p", "-S", "-");
    const press = (...keys) => tmux("send-keys", ...keys);
    const sees = (text) => expect.poll(screen, { timeout: 30_000 }).toMatch(text);
    const paste = (text) => tmux("set-buffer", text, ";", "paste-buffer", "-p");
    const program = fileURLToPath(new URL("../dist/index.js", import.meta.url));
    press(`(sh -c 'echo $PPID' > ../pid; exec '${process.execPath}' '${program}' start ${flags})`, "Enter");
    await sees("or /help.\n>");
    return { model, project, screen, press, sees, paste, tmux };
  }

  test("a paste lands at the cursor, is one request, and answers no question", async () => {
    const { model, project, screen, press, sees, paste } = await chat({
      dev: [call("bash", { command: "touch ran", description: "run" })],
    });
    press("before after", ...Array(5).fill("Left"));
    paste("one\n\ttwo ");
    await sees(/> before one\n\s+two after/);
    press("Enter");
    await sees("Run it?");
    expect(model.seenBy("dev")).toContain("before one\\n\\ttwo after");
    paste("y\nes");
    await sees("command: y es");
    press("Enter");
    await sees("dev is done");
    expect(project.has("ran")).toBe(false);

    press("ad", "Left");
    paste(`b${"-".repeat(150)}c`);
    press("Home", "X");
    await sees(/> Xab-+\n-+\n-+cd\n/);
    expect(screen().match(/ab-/g)).toHaveLength(1);
  });

  test("work shows before the model speaks, and Ctrl-C stops it and what waits", async () => {
    const { model, screen, press, sees } = await chat({ dev: [{ text: "first answer" }, { hang: true }] });
    press("first", "Enter");
    await sees("first answer\n>");
    press("second", "Enter", "@coordinator DROPPED", "Enter");
    await sees("Working… Ctrl-C stops. 1 waiting.");
    await expect.poll(() => model.seenBy("dev"), { timeout: 30_000 }).toContain("second");
    press("C-c");
    await sees("Dropped 1 waiting request.\nStopped.");
    press("C-c");
    await sees("Closing.");
    expect(screen()).not.toContain("Working");
    expect(JSON.stringify(model.requests)).not.toContain("DROPPED");
  });

  test("during a turn a command answers, a correction arrives, and the terminal can be narrowed", async () => {
    const reply = "# Done\n\nIt is **in** `a.txt`, which is where you wanted it.\n\n- one\n- two";
    const { model, screen, press, sees, tmux } = await chat(
      {
        dev: [
          call("create", { path: "a.txt", file_text: "hello\n" }),
          call("bash", { command: "echo PRINTED | rev", description: "run" }),
          { hang: true },
          { text: reply },
        ],
      },
      "",
    );
    press("@d");
    await sees("Tab: @dev\n> @d");
    press("Tab", "write", "Enter");
    await sees(/> @dev write\n[\s\S]*│ +a.txt \(new\)\n.*\n.*│ +\+hello\n[\s\S]*Run it\?/);
    press("/diff", "Enter");
    await sees(/\n\+hello\ndev wants to run:\n.*\nRun it\?/);
    press("y", "Enter");
    await sees(/│ +DETNIRP\nWorking/);
    await expect.poll(() => model.seenBy("dev"), { timeout: 30_000 }).toContain("DETNIRP");
    press("/tasks", "Enter");
    await sees("There are no open tasks.");
    press("use the other file");
    await sees("> use the other file");
    tmux("resize-window", "-x", "30");
    await sees("Working… Ctrl-C stops. Type …\n> use the other file");
    press("Enter");
    await sees("│ Done\n│\n│ It is in a.txt, which is\n│ where you wanted it.\n│\n│ • one\n│ • two\n");
    await sees(/squad undo\s*\w+\n?\w*\n>\n/);
    expect(screen()).not.toContain("Working");
    press("/clear", "Enter", "@dev afresh", "Enter");
    await sees("dev is done");
    expect(model.seenBy("dev")).not.toContain("other file");
  });

  test("words in place of a yes decline the command, and tell the agent why", async () => {
    const { model, project, press, sees } = await chat({
      dev: [call("bash", { command: "touch ran", description: "x" })],
    });
    press("go", "Enter");
    await sees("Run it?");
    press("no, USE-PNPM", "Enter");
    await sees(/dev is done\n>/);
    expect([model.seenBy("dev").includes("USE-PNPM"), project.has("ran")]).toEqual([true, false]);
  });

  test("the coordinator drafts, and runs the tasks once the person agrees", async () => {
    const list = "# Tasks\n\n- [ ] T1 Add the greeting in `hello.txt`\n";
    let path: string;
    const write = ({ messages }) => {
      path = /([\w/-]+)\/tasks\.md/.exec(JSON.stringify(messages.at(-1).content))[1];
      const files = { "spec.md": "# Greeting\n\nSay hello.\n", "tasks.md": list };
      return {
        tools: Object.entries(files).map(([name, file_text]) => ["create", { path: `${path}/${name}`, file_text }]),
      };
    };
    const run = () => call("run_tasks", { targets: [path] });
    const work = [call("create", { path: "hello.txt", file_text: "hello\n" }), { text: "Written." }];
    const { model, project, press, sees } = await chat({}, "--allow-shell");
    const drafter = [write, { text: "Drafted." }];
    const boss = [call("draft_tasks", { idea: "A greeting" }), run, run, { text: "All merged." }];
    model.reply = (request) => {
      const isBoss = JSON.stringify(request.tools).includes("run_tasks");
      const step = (isBoss ? boss : drafter.length > 0 ? drafter : work).shift();
      return typeof step === "function" ? step(request) : step;
    };
    press("make a greeting", "Enter");
    await sees(/Wrote [\s\S]*1 task in 1 wave[\s\S]*coordinator wants to run:\n +squad team run /);
    press("n", "Enter");
    await sees(/declined this run[\s\S]*Run it\?/);
    expect(project.git("branch", "--list", "squad/*")).toBe("");
    press("y", "Enter");
    await sees(/1 of 1 task merged[\s\S]*All merged.\n/);
    const [branch] = project.git("branch", "--list", "squad/*").trim().split("\n");
    expect([project.git("show", `${branch}:hello.txt`), project.has("hello.txt")]).toEqual(["hello\n", false]);
    await sees(/All merged.\n>/);
    expect(project.json(["usage"]).total.inputTokens).toBe(model.requests.length * 100);
  }, 120_000);

  test("the chat goes on after Ctrl-Z and fg", async () => {
    const { press, sees } = await chat({});
    press("C-z");
    await sees("Stopped");
    press("fg", "Enter");
    await sees(/fg\n[\s\S]*\n>\n/);
    press("hello", "Enter");
    await sees("dev is done");
  });
});

test("with no way to a model, start says how to get one, on one line of JSON too", () => {
  const project = tempProject({ ".squad/squad.config.json": "{}", ".squad/agents/dev/charter.md": "x" });
  expect(project.run(["start"], { status: 2 }).stderr).toMatch(/gh auth login[\s\S]*provider/);
  expect(eventsIn(project.run(["start", "-p", "hi", "--json"], { status: 2 }).stdout)).toMatchObject([
    { type: "error", error: { code: "no-login" } },
  ]);
});

test("decisions, log and usage work where the SDK is not installed", async () => {
  const { project } = await setUp({});
  cpSync(fileURLToPath(new URL("../dist", import.meta.url)), project.path("../bare"), { recursive: true });
  const options = { cwd: project.root, env: project.environment({ MODEL_KEY: KEY }), encoding: "utf8" } as const;
  const run = (...args) => spawnSync(process.execPath, ["../bare/index.js", ...args], options);
  expect([run("decisions", "add", "Use UTC"), run("log"), run("usage")].map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(run("start", "-p", "hi")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("@github/copilot-sdk, which is not installed"),
  });
});

test("decisions from several processes at once each land exactly once", async () => {
  const project = tempProject({ ".squad/decisions/inbox/note.md": "BODY-inbox" });
  const commands = [
    ...["a", "b", "c", "c"].map((name) => ["add", name, "--body", `BODY-${name}`]),
    ["merge"],
    ["merge"],
  ];
  const statuses = await Promise.all(
    commands.map(async (args) => (await once(project.start(["decisions", ...args]), "exit"))[0]),
  );
  expect(statuses).toEqual(commands.map(() => 0));
  expect(
    project
      .read(".squad/decisions/active.md")
      .match(/BODY-\w+/g)
      .sort(),
  ).toEqual(["BODY-a", "BODY-b", "BODY-c", "BODY-inbox"]);
});

test("archiving is shown first, bound to its plan, and undoable", () => {
  const project = tempProject({
    ".squad/decisions/active.md": "# Decisions\n\n### 2020-05-01: Old\nWhy.\n\n### 2999-01-01: New\nWhy.\n",
  });
  const before = project.snapshot();
  const { planId: id, decisions } = project.json(["decisions", "archive"]);
  expect(decisions).toMatchObject([{ title: "Old", file: ".squad/decisions/archive/2020-Q2.md" }]);
  project.run(["decisions", "archive", "--apply", "--expect", "0".repeat(id.length)], { status: 2 });
  expect(project.snapshot()).toEqual(before);
  project.run(["decisions", "archive", "--apply", "--expect", id]);
  expect(project.json(["decisions", "list"]).decisions).toMatchObject([{ title: "New" }]);
  project.run(["undo"]);
  expect(project.snapshot()).toEqual(before);
});
