import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { describeExit, supervise, superviseShell } from "@squad/processes";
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

async function hidersOf(project) {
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
  expect((await hidersOf(project)).filter(isAlive)).toEqual([]);
});

test("a daemon can be spared", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  await supervise(process.execPath, ["hide.cjs"], { cwd: project.root, spareDaemons: true });
  const [inGroup, daemon] = await hidersOf(project);
  onTestFinished(() => void process.kill(daemon, "SIGKILL"));
  expect({ inGroup: isAlive(inGroup), daemon: isAlive(daemon) }).toEqual({ inGroup: false, daemon: true });
});

test("an abort ends every descendant, even one with an empty environment in a session of its own", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  const stopping = new AbortController();
  const running = supervise(process.execPath, ["hide.cjs", "stay"], { cwd: project.root, signal: stopping.signal });
  const ids = await hidersOf(project);
  stopping.abort();
  expect(describeExit(await running)).toBe("was ended by SIGTERM");
  expect(ids.filter(isAlive)).toEqual([]);
});

test("so does kill -9 of the supervisor", async () => {
  const project = tempProject({ "hide.cjs": HIDERS });
  const input = fileURLToPath(new URL("../src/index.ts", import.meta.url));
  await build({ input, platform: "node", output: { file: project.path("processes.cjs"), format: "cjs" } });
  const program = 'require("./processes.cjs").supervise(process.execPath, ["hide.cjs", "stay"], { cwd: "." })';
  const supervisor = spawn(process.execPath, ["-e", program], { cwd: project.root });
  const ids = await hidersOf(project);
  supervisor.kill("SIGKILL");
  await expect.poll(() => ids.filter(isAlive), PATIENT).toEqual([]);
});
