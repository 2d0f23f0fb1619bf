import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { projectToRun } from "../../../test/support/run.ts";

// It goes on writing after SIGTERM, and keeps a copy of its lines outside the worktree.
const SLOW_TO_STOP = `[ -e "$OUT/wrote" ] && echo done > a && exit
exec > /dev/null 2>&1
trap ': > "$OUT/asked"' TERM
while i=$((i + 1)); do echo $i >> lines; echo $i >> "$OUT/wrote"; sleep 0.02; done`;

test("after kill -9 during a stop, --resume saves all that the worker went on to write", async () => {
  const { repo, script, show } = await projectToRun({ a: "a lines" });
  const line = ["team", "run", "epic", "--agents", "x", "--exec", script(SLOW_TO_STOP)];
  const child = repo.start(line, { stdio: "ignore" });
  const exited = once(child, "exit");
  await vi.waitUntil(() => repo.has("../wrote"), 100_000);
  child.kill("SIGTERM");
  await vi.waitUntil(() => repo.has("../asked") || child.exitCode !== null, 100_000);
  child.kill("SIGKILL");
  await exited;
  repo.run([...line, "--resume"]);
  expect(show("squad/epic", "lines")).toContain(repo.read("../wrote").trim());
});
