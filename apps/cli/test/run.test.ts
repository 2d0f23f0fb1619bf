import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, scripted, startModel } from "../../../test/support/model.ts";
import { projectToRun } from "../../../test/support/run.ts";

const RUN = ["team", "run", "epic", "--agents", "x,y,z", "--exec"];

test.each(["SIGINT", "SIGKILL"] as const)(
  "after %s no worker is left, and --resume goes on with its work",
  async (signal) => {
    const { repo, script, show, starts, worktrees } = await projectToRun({ a: "a", b: "b < a" });
    const busy = '[ $T = b ] && [ ! -e b ] && echo half > b && while :; do echo >> "$OUT/beat"; sleep 0.02; done';
    const line = [...RUN, script(`${busy}\necho done >> $T`)];
    const child = repo.start(line, { stdio: ["ignore", "pipe", "ignore"] });
    const printed = child.stdout?.toArray();
    await vi.waitUntil(() => repo.has("../beat"), 100_000);
    child.kill(signal);
    const [status] = await once(child, "exit");
    if (signal === "SIGINT") {
      expect([status, worktrees()]).toEqual([1, 1]);
      expect((await printed)?.join("")).toMatch(/Its work: squad\/epic--2-b\n[\s\S]*To go on: [\s\S]* --resume\n$/);
    }
    const { stdout } = repo.run([...line, "--resume"]);
    expect(stdout).toContain("2 of 2 tasks merged into squad/epic.");
    expect([show("squad/epic", "b"), starts()]).toEqual(["half\ndone\n", ["a", "b", "b"]]);
    const beats = repo.read("../beat");
    await sleep(150);
    expect(repo.read("../beat")).toBe(beats);
  },
);

test("a declared file that git ignores outlasts a kill", async () => {
  const { repo, script } = await projectToRun({ a: "a .env" }, { ".gitignore": ".env\n" });
  const first = '[ ! -e "$OUT/written" ] && echo KEY > .env && echo > "$OUT/written" && sleep 100';
  const line = [...RUN, script(`${first}\necho > a`)];
  const child = repo.start(line, { stdio: "ignore" });
  await vi.waitUntil(() => repo.has("../written"), 100_000);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(repo.run([...line, "--resume"]).stderr).toContain("Git ignores .env");
  expect(repo.read(".git/squad/runs/epic/1-a.ignored/.env")).toBe("KEY\n");
});

test("killed at random points and resumed, each task merges once and nothing written is lost", async () => {
  const sketch = { a: "a-*", b: "b-*", c: "c-* < a", d: "d-* < a b", e: "e-*", f: "f-* < d" };
  const { repo, team, script, filesOn, usersOwn, worktrees } = await projectToRun(sketch);
  const before = usersOwn();
  const write = (part: number) => `echo work > $T-$$-${part}; echo $T-$$-${part} >> "$OUT/written"`;
  const line = [...RUN, script(`${write(1)}; sleep 0.05; ${write(2)}`), "--verify", "true", "--resume"];
  const kills = fc.sample(fc.noBias(fc.record({ after: fc.nat(400), withGit: fc.boolean() })), {
    seed: 7,
    numRuns: 5,
  });
  for (const { after, withGit } of kills) {
    const child = repo.start(line, { stdio: ["ignore", "ignore", "pipe"], detached: true });
    const exited = once(child, "exit");
    await Promise.race([once(child.stderr as never, "data").then(() => sleep(after)), exited]);
    if (child.exitCode !== null) break;
    process.kill(withGit ? -(child.pid as number) : (child.pid as number), "SIGKILL");
    await exited;
  }
  const { branch, tasks } = repo.json(line);
  expect(tasks.map(({ id }: { id: string }) => id).sort()).toEqual(Object.keys(sketch));
  const merges = repo.git("log", "--first-parent", "--format=%b", `main..${branch}`).match(/(?<=^Task )\w/gm);
  expect(merges?.sort()).toEqual(Object.keys(sketch));
  expect(filesOn(branch)).toEqual(expect.arrayContaining(["README.md", ...repo.read("../written").trim().split("\n")]));
  expect([usersOwn(), worktrees(), repo.git("branch", "--list", "squad/*").trim()]).toEqual([before, 1, branch]);
  expect((await team.tasks.list({ ready: true })).length).toBe(0);
  expect(await team.agents.list()).toMatchObject(Array(3).fill({ state: "idle", task: null }));
});

test("Squad's own agents do the tasks, and their decisions are merged with them", async () => {
  const steps = (name: string) => [
    call("create", { path: `${name}.txt`, file_text: name }),
    call("record_decision", { title: `Chosen by ${name}`, body: "Because." }),
  ];
  const model = await startModel(scripted({ ada: steps("ada"), bo: steps("bo") }));
  onTestFinished(model.close);
  const config = { agents: { ada: { model: "ada" }, bo: { model: "bo" } }, provider: { baseUrl: model.url } };
  const { repo, show } = await projectToRun(
    { a: "ada.txt", b: "bo.txt" },
    {
      ".squad/squad.config.json": JSON.stringify(config),
      ".squad/agents/ada/charter.md": "A",
      ".squad/agents/bo/charter.md": "B",
    },
  );
  // The model answers from this process, so the command cannot be waited for synchronously.
  const child = repo.start(["team", "run", "epic"], { env: { COPILOT_OFFLINE: "true" } });
  expect(await once(child, "exit")).toEqual([0, null]);
  expect([show("squad/epic", "ada.txt"), show("squad/epic", "bo.txt")]).toEqual(["ada", "bo"]);
  expect(
    show("squad/epic", ".squad/decisions/active.md")
      .match(/Chosen by \w+/g)
      ?.sort(),
  ).toEqual(["Chosen by ada", "Chosen by bo"]);
  expect(repo.git("status", "--porcelain")).toBe("");
});
