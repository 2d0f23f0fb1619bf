import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { TestProject, tempProject } from "#testing";
import { needs, tempDatabase } from "../../../test/support/databases.ts";
import { createDatabase, query, startServer } from "../../../test/support/servers.mjs";

const RUN = ["team", "run", "f", "--remote", "origin"];
const WRITE = "echo $T > $T.txt";
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 60_000, interval: 250 });
const boxes = (count: number) =>
  Array.from({ length: count }, (_, i) => `- [ ] T${i + 1} [P] Write \`T${i + 1}.txt\`\n`).join("");

/** A project with a bare remote and a store on PostgreSQL. A worker's command has `$T`, its task, and `$OUT`, a shared folder. */
async function setUp(list: string, { team = {}, url = "" } = {}) {
  const project = tempProject({
    "f/tasks.md": list,
    ".squad/squad.config.json": JSON.stringify({ name: "shop", team }),
  });
  project.commit();
  const [origin, out] = [project.path("../origin.git"), project.path("..")];
  project.git("clone", "-q", "--bare", ".", origin);
  project.git("remote", "add", "origin", origin);
  const env = { SQUAD_REGISTRY_URL: url || (await tempDatabase("postgres")), OUT: out };

  function start(where: TestProject, args: string[]) {
    const child = where.start([...args, "--json"], { env, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(async () => void (child.kill("SIGKILL") && (await once(child, "exit"))));
    const [printed, exit] = [text(child.stdout), once(child, "exit")];
    const started = {
      child,
      warnings: "",
      result: async () => JSON.parse(await printed),
      status: async () => (await exit)[0],
    };
    child.stderr.on("data", (data) => {
      started.warnings += data;
    });
    return started;
  }
  function clone(name: string) {
    if (!existsSync(`${out}/${name}/clone`)) project.git("clone", "-q", origin, `${out}/${name}/clone`);
    return new TestProject(`${out}/${name}/clone`);
  }
  const lines = (name: string) =>
    existsSync(`${out}/${name}.log`) ? readFileSync(`${out}/${name}.log`, "utf8").trim().split("\n") : [];
  const remote = (...args: string[]) => project.git("--git-dir", origin, ...args).trim();
  return {
    ...{ project, origin, env, start, clone, lines, remote },
    run: (...args: string[]) => start(project, [...RUN, ...args]),
    worker: (name: string, work: string, ...args: string[]) =>
      start(clone(name), [
        "worker",
        "--agents",
        name,
        "--exec",
        `T=\${SQUAD_TASK_ID##*#}; echo $T >> "$OUT/${name}.log"; ${work}`,
        ...args,
      ]),
    open: (gate: string) => writeFileSync(`${out}/${gate}`, ""),
    refs: () => remote("for-each-ref", "--format=%(refname)", "refs/squad").split("\n").filter(Boolean),
    merges: () => Number(remote("rev-list", "--count", "--first-parent", "main..squad/f")),
  };
}
const waitFor = (gate: string) => `until [ -e "$OUT/${gate}" ]; do sleep 0.1; done`;
const statuses = async (run) => (await run.result()).tasks.map(({ status }) => status);

describe("a run on several machines", { timeout: 120_000 }, () => {
  needs("postgres");

  test("makes one branch, with each worker's log and decisions, and pushes nothing else", async () => {
    const t = await setUp(`${boxes(2)}- [ ] T3 Join them in \`T3.txt\`\n`);
    const decide = 'mkdir -p .squad/decisions/inbox; echo "# Use $T" > .squad/decisions/inbox/$T.md';
    const work = `touch "$OUT/$T"; ${waitFor("T1")}; ${waitFor("T2")}; echo "said by $SQUAD_AGENT"; ${decide}; cat T[12].txt > all; echo $T >> all; mv all $T.txt`;
    const workers = [t.worker("ada", work), t.worker("bo", work)];
    t.project.git("tag", "-a", "-m", "Mine", "v1");
    t.project.git("config", "push.followTags", "true");
    const { tasks } = await t.run("--verify", "true # a-command-line").result();

    expect(t.remote("show", "squad/f:T3.txt")).toBe("T1\nT2\nT3");
    expect(t.remote("show", "squad/f:.squad/decisions/active.md")).toContain("Use T2");
    expect(t.remote("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main\nrefs/heads/squad/f");
    expect(t.project.read(tasks[0].log)).toContain(`said by ${tasks[0].agent}`);
    for (const { child } of workers) child.kill("SIGINT");
    expect(await Promise.all(workers.map(({ status }) => status()))).toEqual([0, 0]);
    expect((await Promise.all(workers.map(({ result }) => result()))).flatMap(({ jobs }) => jobs)).toHaveLength(3);
    expect(t.clone("ada").git("branch", "--format=%(refname:short)") + t.clone("ada").git("status", "-s")).toBe(
      "main\n",
    );
    expect(
      await query(t.env.SQUAD_REGISTRY_URL, "select id from squad_jobs.job where singleton_key is not null"),
    ).toEqual([]);
  });

  test("goes on from what a frozen worker had pushed, and keeps its late work out of the branch", async () => {
    const t = await setUp(boxes(1), { team: { heartbeatTimeout: "3s" } });
    const frozen = t.worker("ada", `echo early > T1.txt; ${waitFor("thaw")}; echo late > T1.txt; touch "$OUT/written"`);
    const run = t.run("--retries", "0");
    await until(() => t.refs().length > 0);
    frozen.child.kill("SIGSTOP");
    const [ref] = t.refs();
    t.worker("bo", `${waitFor("go")}; echo bo >> T1.txt`);
    await until(() => t.lines("bo").length > 0);
    t.open("thaw");
    await until(() => t.project.has("../written"));
    frozen.child.kill("SIGCONT");
    await until(() => t.remote("show", `${ref}:T1.txt`) === "late");
    t.open("go");

    expect(await statuses(run)).toEqual(["merged"]);
    expect([t.remote("show", "squad/f:T1.txt"), t.merges(), t.refs()]).toEqual(["early\nbo", 1, [ref]]);
    frozen.child.kill("SIGINT");
    expect((await frozen.result()).jobs).toEqual([
      { run: "f", task: "f/tasks.md#T1", agent: "ada", outcome: "late", ref },
    ]);
  });

  test("hands on the work of a worker that is stopped, or killed and started again", async () => {
    const t = await setUp(boxes(1));
    const run = t.run("--retries", "0");
    const stopped = t.worker("ada", 'echo one >> T1.txt; touch "$OUT/one"; sleep 100');
    await until(() => t.project.has("../one"));
    stopped.child.kill("SIGTERM");
    expect(await stopped.status()).toBe(0);
    const killed = t.worker("bo", 'echo two >> T1.txt; touch "$OUT/two"; sleep 100');
    await until(() => t.project.has("../two"));
    killed.child.kill("SIGKILL");
    await query(t.env.SQUAD_REGISTRY_URL, "update squad_jobs.agents set seen_at = seen_at - interval '13 s'");
    t.worker("bo", "echo three >> T1.txt");

    expect(await statuses(run)).toEqual(["merged"]);
    expect(t.remote("show", "squad/f:T1.txt")).toBe("one\ntwo\nthree");
  });

  test("is resumed in another clone after a kill, and does no task twice", async () => {
    const t = await setUp(`- [ ] T1 Write \`T1.txt\`\n- [ ] T2 Write \`T2.txt\`\n- [ ] T3 Write \`T3.txt\`\n`);
    t.worker("ada", `[ $T != T2 ] || ${waitFor("go")}; ${WRITE}`);
    const first = t.run();
    await until(() => t.lines("ada").includes("T2") && t.merges() === 1);
    first.child.kill("SIGKILL");
    await first.status();
    t.open("go");

    const resumed = t.start(t.clone("other"), ["team", "run", "--resume", "--remote", "origin"]);
    expect(await statuses(resumed)).toEqual(["merged", "merged", "merged"]);
    expect([t.lines("ada"), t.merges()]).toEqual([["T1", "T2", "T3"], 3]);
  });

  test("outlasts a restart of the server, and a remote that refuses pushes", async () => {
    const server = await startServer("postgres");
    onTestFinished(server.remove);
    const t = await setUp(boxes(2), { url: await createDatabase(server.url), team: { heartbeatTimeout: "4s" } });
    const worker = t.worker("ada", `${waitFor("go")}; ${WRITE}`);
    const run = t.run("--retries", "0");
    await until(() => t.lines("ada").length > 0);
    const hook = `${t.origin}/hooks/pre-receive`;
    writeFileSync(hook, "#!/bin/sh\necho Closed for repairs; exit 1\n");
    chmodSync(hook, 0o755);
    await server.crash();
    t.open("go");
    await until(() => worker.warnings.includes("Closed for repairs") && run.warnings.includes("cannot be reached"));
    await server.start();
    rmSync(hook);

    expect(await statuses(run)).toEqual(["merged", "merged"]);
    expect([t.lines("ada").sort(), t.merges()]).toEqual([["T1", "T2"], 2]);
  });

  test("puts back another task's file, is steered, and shares the work with its own agents", async () => {
    const t = await setUp(boxes(2));
    const told = 'grep -q "In French" "$SQUAD_PROMPT_FILE"';
    t.worker(
      "ada",
      `if ${told}; then echo fini >> $T.txt; elif [ -e $T.txt ]; then touch "$OUT/back"; sleep 100; else echo ada | tee T1.txt > T2.txt; fi`,
    );
    const run = t.run("--agents", "home", "--exec", `${waitFor("go")}; T=\${SQUAD_TASK_ID##*#}; echo home >> $T.txt`);
    await until(() => t.project.has("../back"));
    const [task] = t.lines("ada");
    t.clone("ada").run(["team", "tell", task, "In French"], { env: t.env });
    t.open("go");

    expect(await statuses(run)).toEqual(["merged", "merged"]);
    expect(t.remote("show", `squad/f:${task}.txt`)).toBe("ada\nfini");
    expect(t.remote("show", `squad/f:${task === "T1" ? "T2" : "T1"}.txt`)).toBe("home");
  });

  test("asks, is stopped, conflicts, fails verify, meets a limit and is reviewed as on one machine", async () => {
    const t = await setUp(boxes(4));
    const work = `case $T in
      T1) grep -q blue "$SQUAD_PROMPT_FILE" || { echo "SQUAD-QUESTION: Which colour?"; exit; }; echo blue > T1.txt ;;
      T2) [ -e T2.txt ] || { echo one > T2.txt; touch "$OUT/begun"; sleep 100; }; echo two >> T2.txt ;;
      T3) touch "$OUT/three"; ${waitFor("go")}; echo three > all.txt; ${WRITE} ;;
      T4) if grep -q "<<<<" all.txt; then echo both > all.txt; elif [ -e T4.txt ]; then echo good > T4.txt
          else touch "$OUT/go"; ${waitFor("merged")}; echo four > all.txt; echo bad > T4.txt; fi ;;
      esac`;
    t.worker("cy", "exit 75");
    const run = t.run("--wait", "5m", "--verify", "! grep -q bad T4.txt", "--review-exec", "echo SQUAD-APPROVE");
    await until(() => t.lines("cy").length > 0);
    t.worker("ada", work, "--agents", "ada,bo,di");
    const elsewhere = (...args: string[]) => t.clone("other").run(["team", ...args], { env: t.env }).stdout;
    await until(() => t.project.has("../begun") && t.merges() === 1);
    t.open("merged");
    expect(elsewhere("diff", "T2")).toContain("+one");
    expect(elsewhere("diff", "T3")).toContain("+three");
    elsewhere("stop", "T2");
    elsewhere("tell", "T2", "Go on");
    elsewhere("tell", "T1", "Use blue");

    expect(await statuses(run)).toEqual(["merged", "merged", "merged", "merged"]);
    const merged = ["T1", "T2", "T4", "all"].map((name) => t.remote("show", `squad/f:${name}.txt`));
    expect([merged, t.merges()]).toEqual([["blue", "one\ntwo", "good", "both"], 4]);
  });

  test("leaves out what a prerequisite took back after another machine had built on it", async () => {
    const t = await setUp("- [ ] T1 Write `T1.txt`\n- [ ] T2 Write `T2.txt`\n");
    const mend = "git rm -q wrong; git commit -q --amend --no-edit";
    const work = `if [ -e $T.txt ]; then ${mend}; else echo $T >> $T.txt; [ $T = T2 ] || echo no > wrong; touch "$OUT/$T"; fi`;
    for (const name of ["ada", "bo"]) t.worker(name, work);
    const { tasks } = await t.run("--ahead", "1", "--verify", `${waitFor("T2")}; [ ! -e wrong ]`).result();

    expect(t.remote("ls-tree", "--name-only", "squad/f").split("\n")).toEqual([".squad", "T1.txt", "T2.txt", "f"]);
    const [, kept] = /earlier commits are on (\S+)\./.exec(tasks[1].notes.join(" "));
    expect(t.project.git("show", `${kept}:wrong`)).toBe("no\n");
  });

  test("keeps what was pushed of a worktree that vanishes, and names what is on no branch of the run", async () => {
    const t = await setUp(boxes(1), { team: { heartbeatTimeout: "4s" } });
    const aside = "echo aside > aside.txt; git add aside.txt; git commit -qm Aside; git reset -q --hard HEAD^";
    const ignored = "mkdir dist; touch dist/a.js notes.gen; printf 'dist\\n*.gen\\n' > .gitignore";
    t.worker(
      "ada",
      `if [ -e T1.txt ]; then ${aside}; ${ignored}; else echo early > T1.txt; ${waitFor("go")}; rm -rf "$PWD"; fi`,
    );
    const run = t.run();
    await until(() => t.refs().length > 0);
    t.open("go");

    const [{ status, notes }] = (await run.result()).tasks;
    expect([status, t.remote("show", "squad/f:T1.txt")]).toEqual(["merged", "early"]);
    expect(notes.at(-1)).toMatch(/^On .*: Git ignores notes\.gen, so no other machine has it/);
    const [, branch] = /are kept on (\S+)\./.exec(notes.join(" "));
    expect(t.project.git("show", `${branch}:aside.txt`)).toBe("aside\n");
  });

  test("gives no task to a worker that its budget cannot count", async () => {
    const t = await setUp(boxes(1));
    t.worker("ada", WRITE);
    const run = t.run("--budget", "5usd");
    await until(() => run.warnings.includes("No task goes to the command of ada"));
    run.child.kill("SIGINT");
    expect([await statuses(run), t.lines("ada")]).toEqual([["blocked"], []]);
  });

  test("fails a task whose worker pushes to some other remote, and says so", async () => {
    const t = await setUp(boxes(1));
    t.project.git("clone", "-q", "--bare", t.origin, `${t.origin}-fork`);
    t.clone("ada").git("remote", "set-url", "origin", `${t.origin}-fork`);
    t.worker("ada", WRITE);
    const { tasks } = await t.run("--retries", "0").result();
    expect(tasks).toMatchObject([{ status: "failed", reason: expect.stringContaining("the same remote") }]);
  });

  test("a worker that gets no job ends by itself, with --idle", async () => {
    const worker = (await setUp(boxes(1))).worker("ada", WRITE, "--idle", "1s");
    expect([await worker.status(), await worker.result()]).toEqual([0, { agents: ["ada"], jobs: [] }]);
  });

  test("refuses SQLite and an unknown remote before it starts anything", async () => {
    const t = await setUp(boxes(1));
    const codeOf = (args: string[], env = {}) => t.project.json(args, { status: 2, env }).error.code;
    expect([codeOf(RUN), codeOf(["worker", "--exec", "true"])]).toEqual(["needs-postgres", "needs-postgres"]);
    expect(codeOf(["team", "run", "f", "--remote=--upload-pack=x"], t.env)).toBe("no-such-remote");
    expect(t.project.git("branch", "--list", "squad/*")).toBe("");
  });
});
