import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describeExit, orphansEnded, supervise, superviseShell } from "@squad/processes";
import { build } from "rolldown";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";

const PATIENT = { timeout: 20_000 };
const isAlive = (id) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "state=", "-p", String(id)], { encoding: "utf8" }).stdout.trim());

/** Starts a child that ignores SIGTERM in each place where one can hide, and writes their ids to `ids`. */
const HIDERS = `const { spawn } = require("node:child_process");
const stay = ["-c", "trap '' TERM; echo; exec /bin/sleep 60"];
const children = [{}, { detached: true }, ...(process.argv[2] === "stay" ? [{ detached: true, env: {} }] : [])]
  .map((how) => spawn("/bin/sh", stay, how));
Promise.all(children.map((child) => new Promise((ready) => child.stdout.once("data", ready)))).then(() => {
  require("node:fs").writeFileSync("ids", children.map(({ pid }) => pid).join(" "));
  if (process.argv[2] !== "stay") process.exit(0);
});`;

async function idsIn(project) {
  await expect.poll(() => project.has("ids") && project.read("ids") !== "", PATIENT).toBe(true);
  return project.read("ids").split(" ").map(Number);
}

test("input, both outputs and the status come through", async () => {
  const seen = { out: "", err: "" };
  const exit = await superviseShell("cat; echo é >&2; exit 3", {
    cwd: tempProject().root,
    input: "$(text)",
    onStdout: (text) => (seen.out += text),
    onStderr: (text) => (seen.err += text),
  });
  expect(seen).toEqual({ out: "$(text)", err: "é\n" });
  expect(describeExit(exit)).toBe("exited with status 3");
});

test("joined outputs keep their order, and a file can be the input", async () => {
  const project = tempProject({ prompt: "a\n" });
  let output = "";
  const options = { cwd: project.root, inputFile: project.path("prompt"), onStdout: (text) => (output += text) };
  await superviseShell("cat /dev/stdin; echo b >&2; echo c", options);
  expect(output).toBe("a\nb\nc\n");
});

test("a program that is not there is a rejection", async () => {
  await expect(supervise("no-such-program", [], { cwd: tempProject().root })).rejects.toMatchObject({ code: "ENOENT" });
});

test("what a program leaves behind ends with it", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  expect(await supervise(process.execPath, ["hide.cjs"], { cwd: project.root })).toEqual({ status: 0, killedBy: null });
  expect((await idsIn(project)).filter(isAlive)).toEqual([]);
});

test("so does a daemon that is still forking when the program ends", async () => {
  const project = tempProject({
    ids: "",
    "daemon.sh": `sh -c 'sh -c "echo \\$\\$ >> ids; exec sleep 60" &' &`,
  });
  for (let count = 0; count < 10; count++)
    await supervise("bash", ["-c", "set -m; sh daemon.sh > /dev/null 2>&1 &"], { cwd: project.root });
  expect(project.read("ids").split("\n").filter(Boolean).filter(isAlive)).toEqual([]);
});

test("a daemon can be spared", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  await supervise(process.execPath, ["hide.cjs"], { cwd: project.root, spareDaemons: true });
  const [inGroup, daemon] = await idsIn(project);
  onTestFinished(() => void process.kill(daemon, "SIGKILL"));
  expect({ inGroup: isAlive(inGroup), daemon: isAlive(daemon) }).toEqual({ inGroup: false, daemon: true });
});

test("an abort ends every descendant, even one with an empty environment in a session of its own", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  const stopping = new AbortController();
  const running = supervise(process.execPath, ["hide.cjs", "stay"], { cwd: project.root, signal: stopping.signal });
  const ids = await idsIn(project);
  stopping.abort();
  expect(describeExit(await running)).toBe("was ended by SIGTERM");
  expect(ids.filter(isAlive)).toEqual([]);
});

test("so does kill -9 of the supervisor, and another process can wait for that", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  const input = fileURLToPath(new URL("../src/index.ts", import.meta.url));
  await build({ input, platform: "node", output: { file: project.path("processes.cjs"), format: "cjs" } });
  const program = 'require("./processes.cjs").supervise(process.execPath, ["hide.cjs", "stay"], { cwd: "." })';
  const supervisor = spawn(process.execPath, ["-e", program], { cwd: project.root });
  const ids = await idsIn(project);
  supervisor.kill("SIGKILL");
  await once(supervisor, "exit");
  await orphansEnded();
  expect(ids.filter(isAlive)).toEqual([]);
});

// Each copy is one more chance for a process to see another end before it is told to end itself.
const COPIES = 100;
const copiesOf = (script) => `${`{ ${script}; } & `.repeat(COPIES)} wait`;
const READERS = `sleep 60 | { exec 3<&0; ${copiesOf("echo; read -r line <&3; : > after")}; }`;

test.each([
  ["its next command", copiesOf("echo; sleep 60; : > after")],
  ["its next command, under job control", copiesOf("bash -c 'set -m; echo; sleep 60; : > after'")],
  ["the rest of a pipeline", READERS],
  ["the rest of a pipeline, if it ignores SIGTERM", `trap '' TERM; ${READERS}`],
])("a script that is stopped does not go on to %s", async (_, script) => {
  const project = tempProject();
  const stopping = new AbortController();
  let started = 0;
  const onStdout = (text) => {
    started += text.length;
    if (started === COPIES) stopping.abort();
  };
  await superviseShell(script, { cwd: project.root, signal: stopping.signal, onStdout, onStderr: () => {} });
  expect({ started, wentOn: project.has("after") }).toEqual({ started: COPIES, wentOn: false });
});

test("nor does one that was started during the stop", async () => {
  const project = tempProject();
  const keepStarting = (script) => `for i in $(seq 15); do { ${script}; } & sleep 0.005; done; wait`;
  const script = `sleep 600 | { exec 3<&0; ${keepStarting(`echo; ${keepStarting("read -r line <&3; : > after")}`)}; }`;
  for (let count = 0; count < 10; count++) {
    const stopping = new AbortController();
    await superviseShell(script, { cwd: project.root, signal: stopping.signal, onStdout: () => stopping.abort() });
  }
  expect(project.has("after")).toBe(false);
});

test("a child in a process group of its own gets to clean up, even if it was suspended", async () => {
  const project = tempProject({ "child.sh": 'trap ": > cleaned; exit" TERM; sleep 60 & printf $$ > ids; wait' });
  const stopping = new AbortController();
  const options = { cwd: project.root, signal: stopping.signal };
  const running = supervise("bash", ["-c", "set -m; sh child.sh & sleep 60"], options);
  const [child] = await idsIn(project);
  process.kill(child, "SIGSTOP");
  stopping.abort();
  await running;
  expect(project.has("cleaned")).toBe(true);
});
