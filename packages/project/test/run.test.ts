import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openProject } from "@squad/project";
import { afterEach, describe, expect, test, vi } from "vitest";
import { tempProject } from "#testing";
import { projectToRun } from "../../../test/support/run.ts";

afterEach(() => vi.unstubAllEnvs());

const until = (condition: string) => `until ${condition}; do sleep 0.05; done`;
const merged = (id: string) => until(`git cat-file -e squad/epic:${id} 2>/dev/null`);

/** The files' text in the worktrees that the warnings name as kept. */
function keptIn(warnings: string[], ...files: string[]) {
  const folders = warnings.flatMap((text) => /^The worktree (.*) is kept/.exec(text)?.[1] ?? []);
  const paths = files.flatMap((file) => folders.map((folder) => join(folder, file)));
  return paths.filter(existsSync).map((path) => readFileSync(path, "utf8"));
}

test("a plan becomes one branch, with no barriers, and a dirty checkout is left alone", async () => {
  const { repo, team, run, show, filesOn, usersOwn, worktrees } = await projectToRun({
    slow: "slow",
    a: "a",
    b: "b < a",
    s1: "shared",
    s2: "shared",
    check: "< b",
  });
  repo.writeAll({ "README.md": "staged", untracked: "u" });
  repo.git("add", "README.md");
  repo.write("README.md", "unstaged");
  const before = usersOwn();
  const { branch, tasks, byId } = await run(
    `case $T in slow) ${merged("b")}; echo > slow;; b) cat a > b;; s?) echo $T >> shared;; a) echo A > a; echo > extra;;
      check) echo "SQUAD-NO-CHANGE: all is well";; esac`,
    { timeout: "100s" },
  );
  expect(tasks.map(({ status }) => status)).toEqual(Array(6).fill("merged"));
  expect(filesOn(branch)).toEqual(["README.md", "a", "b", "extra", "shared", "slow"]);
  expect([show(branch, "b"), show(branch, "shared")]).toEqual(["A\n", "s1\ns2\n"]);
  expect(usersOwn()).toEqual(before);
  expect([worktrees(), repo.git("branch", "--list", "squad/*").trim()]).toEqual([1, "squad/epic"]);
  expect(await team.tasks.show("a")).toMatchObject({ status: "closed", commit: byId.a?.commit });
  expect(await team.agents.list()).toMatchObject(Array(3).fill({ state: "idle", task: null, workspace: null }));
  expect(await team.report()).toMatchObject({
    completed: 6,
    total: 6,
    score: 18,
    drift: [{ task: "a", files: ["extra"] }],
  });
  expect((await team.watch()).run).toMatchObject({ branch, ended: true });
});

test("workers that fail, hang, idle or take another's file are kept apart, and their work is kept", async () => {
  const sketch = { good: "good", fails: "fails", next: "next < fails", hangs: "hangs", lazy: "lazy", thief: "thief" };
  const { repo, team, run, show, filesOn, starts, worktrees } = await projectToRun(sketch);
  const script = `case $T in
    fails) echo half > fails; echo "it broke" >&2; exit 3;;
    hangs) echo half > hangs; trap 'exit 0' TERM; sleep 600 & wait;;
    thief) echo > thief; echo > next;;
    good) echo > good;;
  esac`;
  const { branch, byId } = await run(script, { timeout: "2s", retries: 0 });
  expect(
    Object.values(byId)
      .map(({ id, status, reason }) => `${id} ${status}: ${reason}`)
      .sort(),
  ).toEqual([
    "fails failed: The worker failed: exited with status 3. It said: it broke",
    "good merged: null",
    "hangs failed: The worker timed out after 2 s.",
    "lazy failed: The worker changed nothing.",
    "next blocked: It waits for fails.",
    "thief failed: It changed files that are not its own: next (which next declares).",
  ]);
  expect(filesOn(branch)).toEqual(["README.md", "good"]);
  expect([show(byId.fails?.branch, "fails"), show(byId.hangs?.branch, "hangs")]).toEqual(["half\n", "half\n"]);
  expect(byId.lazy?.branch).toBeNull();
  expect(repo.read(byId.fails?.log as string)).toContain("it broke");
  expect([(await team.tasks.show("fails")).status, worktrees()]).toEqual(["open", 1]);

  const again = await run('rm -f next; cat > "$OUT/prompt-$T"; echo rest >> $T', { resume: true });
  expect([again.branch, new Set(Object.values(again.statuses)), again.tasks.length]).toEqual([
    branch,
    new Set(["merged"]),
    6,
  ]);
  expect(show(branch, "fails")).toBe("half\nrest\n");
  expect(repo.read("../prompt-fails")).toContain("it broke");
  expect(starts().filter((id) => id === "good")).toHaveLength(1);
  expect(await team.report()).toMatchObject({ session: { id: 1 }, completed: 6 });
});

test("what a worker does with git reaches only its own branch", async () => {
  const ids = ["commits", "switches", "detaches", "grabs", "unlinks", "locks"];
  const { repo, run, filesOn, usersOwn } = await projectToRun(Object.fromEntries(ids.map((id) => [id, `${id}*`])));
  repo.git("branch", "theirs");
  const before = usersOwn();
  const { branch, statuses } = await run(`save() { echo > $T-1; git add -A; git commit -qm mine; }
    case $T in
      commits) save;;
      switches) save; git switch -qc squad/side;;
      detaches) git switch -q --detach; save;;
      grabs) git switch -q squad/epic; save;;
      unlinks) rm .git; save;;
      locks) save; touch "$(git rev-parse --git-path index.lock)";;
    esac; echo > $T-2`);
  expect(new Set(Object.values(statuses))).toEqual(new Set(["merged"]));
  expect(filesOn(branch)).toEqual(["README.md", ...ids.toSorted().flatMap((id) => [`${id}-1`, `${id}-2`])]);
  expect(repo.git("rev-list", "--first-parent", "--count", `main..${branch}`)).toBe("6\n");
  expect(usersOwn()).toEqual(before);
});

test("a worker that branches off an older commit undoes no merged task, and its conflicts go back to it", async () => {
  const { run, show, filesOn, usersOwn } = await projectToRun({ a: "a common", b: "b < a", c: "common < b" });
  const before = usersOwn();
  const { branch, byId } = await run(
    `case $T in a) echo a | tee a > common;; b) git switch -qc squad/mine main; echo > b;;
      c) git switch -q --detach main; echo c > common;; esac`,
    { retries: 0 },
  );
  expect([filesOn(branch), byId.b?.drift]).toEqual([["README.md", "a", "b", "common"], []]);
  expect(byId.c?.reason).toBe("Conflict markers are left in common.");
  expect(show(byId.c?.branch, "common")).toMatch(/\nc\n=+\na\n/);
  expect(usersOwn()).toEqual(before);
});

test("what is written in a submodule's empty folder is kept, and fails a task that declares it", async () => {
  const { repo, run, warnings } = await projectToRun({ a: "a lib/a", b: "b", c: "c" });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
  repo.write(".gitmodules", '[submodule "lib"]\n\tpath = lib\n\turl = ../lib\n');
  repo.git("add", ".gitmodules");
  repo.git("commit", "-qm", "Add a submodule");
  const { statuses, byId } = await run("echo > $T; [ $T = c ] || echo work > lib/$T", { retries: 0 });
  expect([statuses, byId.a?.reason]).toEqual([
    { a: "failed", b: "merged", c: "merged" },
    expect.stringContaining("lib is a submodule"),
  ]);
  expect(keptIn(warnings, "lib/a", "lib/b")).toEqual(["work\n", "work\n"]);
});

test("a declared file that git ignores is copied out of the worktree, and never committed", async () => {
  const { repo, run, filesOn, warnings } = await projectToRun({ a: "a .env", b: "b.env" }, { ".gitignore": "*.env\n" });
  const { branch, statuses } = await run(
    "case $T in a) echo > a; echo A > .env;; b) echo B > b.env;; esac; echo > junk.env",
  );
  expect([statuses, filesOn(branch)]).toEqual([{ a: "merged", b: "failed" }, [".gitignore", "README.md", "a"]]);
  const copies = ["1-a.ignored/.env", "2-b.ignored/b.env"].map((path) => repo.read(`.git/squad/runs/epic/${path}`));
  expect(copies).toEqual(["A\n", "B\n"]);
  expect(warnings).toEqual(Array(2).fill(expect.stringMatching(/^Git ignores b?\.env, so no branch has it/)));
});

test("a resumed run never takes the branch of another project's run for its own", async () => {
  const { repo, run } = await projectToRun({ a: "a" }, { "app/.squad/squad.config.json": "{}", "app/epic.md": "# E" });
  await run("echo > a");
  repo.git("merge", "-q", "squad/epic");
  repo.git("branch", "-d", "squad/epic");
  const other = await openProject(repo.path("app"));
  expect((await other.run(["epic.md"], { exec: "true" })).branch).toBe("squad/epic-2");
  await other.close();
});

test("children that a worker leaves running are ended, even if they ignore being asked", async () => {
  const { repo, run } = await projectToRun({ a: "a" });
  const { statuses } = await run(
    `(trap '' TERM; while :; do echo >> "$OUT/beat"; sleep 0.02; done) & ${until('[ -e "$OUT/beat" ]')}; echo > a`,
  );
  const beats = repo.read("../beat");
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect([statuses, repo.read("../beat")]).toEqual([{ a: "merged" }, beats]);
});

test("a worktree that holds a repository of its own is neither merged nor removed", async () => {
  const { run, warnings } = await projectToRun({ a: "lib" });
  const { byId } = await run("git init -q lib; cd lib; echo work > f; git add f; git commit -qm f", { retries: 0 });
  expect(byId.a?.reason).toContain("lib is a git repository of its own");
  expect(keptIn(warnings, "lib/f")).toEqual(["work\n"]);
});

describe("the merge queue", () => {
  test("sends a conflict back with its markers, and merges none of them", async () => {
    const { run, show } = await projectToRun({ first: "first", mends: "mends", ignores: "ignores" });
    const { branch, byId } = await run(
      `echo > $T
      if grep -q "Conflicts to resolve" "$SQUAD_PROMPT_FILE"; then
        [ $T = ignores ] || { grep -v '^[<=>]' common > c; mv c common; }
      else [ $T = first ] || ${merged("first")}; echo $T > common; fi`,
      { retries: 0 },
    );
    expect([byId.mends?.status, byId.ignores?.reason]).toEqual(["merged", "Conflict markers are left in common."]);
    expect(show(branch, "common")).toBe("mends\nfirst\n");
  });

  test("catches two tasks that pass alone and fail together, and says why to the worker", async () => {
    const { team, run, show } = await projectToRun({ a: "a", b: "b" });
    const verify = "! { [ -e a ] && cmp a b && echo SAME-PORT; }";
    const script = `[ $T = a ] || ${merged("a")}; if grep -q SAME-PORT && [ -e a ]; then echo 81; else echo 80; fi > $T`;
    const { branch, statuses } = await run(script, { verify });
    expect([statuses, show(branch, "b")]).toEqual([{ a: "merged", b: "merged" }, "81\n"]);
    expect(await team.report()).toMatchObject({ blockers: 1, blockersResolved: 1 });
  });

  test("verifies a clean, prepared checkout, and commits nothing of what that leaves", async () => {
    const config = JSON.stringify({
      team: { setup: "touch deps", verify: "[ -e deps ] && [ ! -e local ] && [ ! -e junk ] && touch junk" },
    });
    const { run, filesOn } = await projectToRun(
      { a: "a", b: "b < a" },
      { ".gitignore": "deps\nlocal\n", ".squad/squad.config.json": config },
    );
    const { branch } = await run("[ -e deps ] && touch local $T");
    expect(filesOn(branch)).toEqual([".gitignore", ".squad/squad.config.json", "README.md", "a", "b"]);
  });

  test("needs no git identity, and is not stopped by hooks or merge settings", async () => {
    const { repo, run } = await projectToRun({ a: "a", b: "b" }, { a: "old" });
    for (const hook of ["pre-commit", "commit-msg", "post-checkout", "reference-transaction"]) {
      repo.write(`.git/hooks/${hook}`, "#!/bin/sh\nexit 1\n");
      chmodSync(repo.path(`.git/hooks/${hook}`), 0o755);
    }
    const settings = {
      "user.useConfigOnly": "true",
      "merge.ff": "only",
      "core.ignoreStat": "true",
      "merge.verifySignatures": "true",
      "i18n.commitEncoding": "ISO-8859-1",
    };
    for (const setting of Object.entries(settings)) repo.git("config", ...setting);
    for (const name of ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"])
      vi.stubEnv(`GIT_${name}`, undefined);
    expect((await run("echo > $T")).statuses).toEqual({ a: "merged", b: "merged" });
    expect(repo.git("log", "-1", "--format=%an", "squad/epic")).toBe("Squad\n");
    expect(repo.git("cat-file", "commit", "squad/epic")).not.toContain("encoding");
  });

  test("ticks boxes and commits decisions, in a project of a monorepo, from the spec as the user has it", async () => {
    const list = "- [ ] T1 [P] Write `src/a.ts`\r\n- [ ] T2 [P] Write `src/b.ts`\r\n- [ ] T3 Write `src/c.ts`\r\n";
    const files = {
      "app/.squad/squad.config.json": "{}",
      "app/tasks.md": list,
      "app/.gitignore": ".squad/decisions/inbox/\n",
    };
    const { repo, run, show } = await projectToRun({}, files, "app");
    repo.write("app/tasks.md", `${list}\r\nUncommitted remark\r\n`);
    const script = `grep -q "Uncommitted remark" || exit 1; mkdir -p src .squad/decisions/inbox
      echo "# Decided in \${T#*#}" > .squad/decisions/inbox/note.md
      case $T in *1) echo > src/a.ts; echo > ../above;; *2) echo > src/b.ts;; *) exit 1;; esac`;
    const { branch, byId } = await run(script, { retries: 0 }, ["tasks.md"]);
    expect(show(branch, "app/tasks.md")).toBe(list.replace(/\[ \] T([12])/g, "[x] T$1"));
    expect(
      show(branch, "app/.squad/decisions/active.md")
        .match(/Decided in T\d/g)
        ?.sort(),
    ).toEqual(["Decided in T1", "Decided in T2"]);
    expect(byId["tasks.md#T1"]?.drift).toEqual(["../above"]);
    expect(repo.read(".git/squad/projects/app/runs/run/3-t3.decisions/note.md")).toContain("T3");
  });
});

test("a line added to the user's list gets neither another task's tick nor its merge", async () => {
  const list = "- [ ] Write `a.txt`\n- [ ] Write `b.txt`\n";
  const { repo, run, show } = await projectToRun({}, { "tasks.md": list });
  repo.write("tasks.md", `- [ ] Write \`new.txt\`\n${list}`);
  const script = "case $T in *1) echo > new.txt;; *2) echo > a.txt;; esac";
  const { branch } = await run(script, { retries: 0 }, ["tasks.md"]);
  expect([show(`${branch}^`, "tasks.md"), show(branch, "tasks.md")]).toEqual([list, list.replace("[ ]", "[x]")]);

  repo.write("tasks.md", `- [ ] Write \`newer.txt\`\n${repo.read("tasks.md")}`);
  await expect(run(script, { resume: true }, ["tasks.md"])).rejects.toMatchObject({ code: "task-list-changed" });
});

test("ids and titles stay text, and secrets stay out of the log", async () => {
  const ids = ["--help", "../../x", "$(touch injected)", "a b.lock", "A B.lock", "日本"];
  const { repo, run, starts } = await projectToRun(Object.fromEntries(ids.map((id) => [id, ""])));
  vi.stubEnv("SOME_API_KEY", "not-a-real-key-123");
  const { tasks } = await run('echo "key: $SOME_API_KEY"; echo SQUAD-NO-CHANGE: none needed');
  expect([new Set(tasks.map(({ status }) => status)), starts().sort()]).toEqual([new Set(["merged"]), ids.toSorted()]);
  expect(repo.git("diff", "--name-only", "main", "squad/epic")).toBe("");
  expect(repo.read(tasks[0]?.log as string)).toContain("key: [secret]");
});

test("a strict scope refuses drift, and a failing setup fails the task before any worker runs", async () => {
  const { run, starts } = await projectToRun({ a: "a" });
  expect((await run("", { setup: "exit 4" })).byId.a?.reason).toBe("The setup command exited with status 4.");
  expect(starts()).toEqual([]);
  expect((await run("touch a extra", { strictScope: true, retries: 0 })).byId.a?.reason).toContain(
    "not its own: extra",
  );
});

test("someone else's claim stands, and an assignment that nobody began is taken over", async () => {
  const { team, run, warnings } = await projectToRun({
    assigned: "assigned",
    theirs: "theirs",
    after: "after < theirs",
  });
  await team.agents.register("z");
  await team.tasks.claim({ id: "theirs", agent: "z" });
  await team.applyPlan(["epic"], { agents: ["x", "y"] });
  expect((await run("echo > $T")).statuses).toEqual({ assigned: "merged", theirs: "blocked", after: "blocked" });
  expect(warnings).toEqual(["Busy agents take no part: z holds theirs."]);
  expect(await team.agents.show("z")).toMatchObject({ state: "working", task: "theirs" });
});

test("while a worker works, heartbeats are sent for it and wobble looks in its worktree", async () => {
  const config = { ".squad/squad.config.json": '{ "team": { "heartbeatTimeout": "1s" } }' };
  const { repo, team, run } = await projectToRun({ a: "a" }, config);
  const running = run(`touch a stray "$OUT/ready"; ${until('[ -e "$OUT/go" ]')}`);
  await vi.waitUntil(() => repo.has("../ready"), 60_000);
  const { lastActivity } = await team.agents.show("x");
  await vi.waitUntil(async () => (await team.agents.show("x")).lastActivity > lastActivity, 60_000);
  const { agents } = await team.wobble();
  repo.write("../go", "");
  await running;
  expect(agents).toMatchObject([{ name: "x", driftFiles: ["stray"], verdict: "DRIFT" }]);
});

describe("a run refuses", () => {
  test("while a prerequisite's commit is not in HEAD, or its branch is checked out", async () => {
    const { repo, run, warnings } = await projectToRun({ a: "a", b: "b < a" });
    await run("[ $T = a ] && echo > a", { retries: 0 });
    await expect(run("")).rejects.toMatchObject({
      code: "prerequisite-not-merged",
      message: expect.stringContaining("git merge squad/epic\n"),
    });
    repo.git("switch", "-q", "squad/epic");
    await expect(run("", { resume: true })).rejects.toMatchObject({ code: "branch-unavailable" });
    repo.git("switch", "-q", "main");
    repo.git("merge", "-q", "squad/epic");
    expect(await run("cp a b")).toMatchObject({ branch: "squad/epic-2", statuses: { b: "merged" } });
    expect(await run("")).toMatchObject({ branch: null, tasks: [] });
    expect(warnings.map((text) => text.split(" holds finished tasks")[0])).toEqual(["squad/epic", "squad/epic-2"]);
  });

  // Git compares a file's content only if it was checked out in the same second as the index was written.
  test("where a fresh checkout has changes, before any worker begins", { retry: 1 }, async () => {
    const { repo, run, starts, worktrees } = await projectToRun({ a: "a" }, { "old.txt": "stored with CRLF\r\n" });
    repo.write(".gitattributes", "*.txt text\n");
    repo.git("add", ".gitattributes");
    repo.git("commit", "-qm", "Normalize new files");
    await expect(run("echo > a")).rejects.toThrow(/fresh checkout.*old\.txt/);
    expect([starts(), worktrees(), repo.git("branch", "--list", "squad/*")]).toEqual([[], 1, ""]);
    repo.git("add", "--renormalize", ".");
    repo.git("commit", "-qm", "Normalize all");
    expect((await run("echo > a")).statuses).toEqual({ a: "merged" });
  });

  test("beside another run", async () => {
    const { repo, run, starts } = await projectToRun({ a: "a" });
    const first = run(`${until('[ -e "$OUT/go" ]')}; echo > a`);
    await vi.waitUntil(() => starts().length > 0, 60_000);
    await expect(run("")).rejects.toMatchObject({ code: "run-in-progress" });
    repo.write("../go", "");
    expect((await first).statuses).toEqual({ a: "merged" });
  });

  test("bad input, and makes no branch", async () => {
    const { repo, run } = await projectToRun({ a: "a" });
    await expect(run("", { timeout: "7" })).rejects.toMatchObject({ code: "bad-duration" });
    await expect(run("", { retries: -1 })).rejects.toMatchObject({ code: "bad-input" });
    await expect(run("", {}, ["nothing"])).rejects.toMatchObject({ code: "no-such-target" });
    await expect(run("", { resume: true }, [])).rejects.toMatchObject({ code: "no-run-to-resume" });
    await expect(run("", { exec: undefined })).rejects.toMatchObject({ code: "no-worker" });
    repo.write(".git/squad/runs/later/run.json", '{ "version": 2 }');
    await expect(run("")).rejects.toThrow("Upgrade Squad");
    expect(repo.git("branch", "--list", "squad/*")).toBe("");
  });

  test("without git, and says so", async () => {
    const { root } = tempProject({ "a.md": "# A\n" });
    vi.stubEnv("PATH", root);
    const project = await openProject(root);
    await expect(project.run(["a.md"], { exec: "true" })).rejects.toThrow("git, and it is not on the PATH");
    await project.close();
  });

  test.each([
    ["no-repository", false],
    ["no-commits", true],
  ])("with %s", async (code, git) => {
    const project = await openProject(tempProject({ "a.md": "# A\n" }, { git }).root);
    await expect(project.run(["a.md"], { exec: "true" })).rejects.toMatchObject({ code });
    await project.close();
  });
});
