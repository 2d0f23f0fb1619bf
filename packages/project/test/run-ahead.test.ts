import { expect, test } from "vitest";
import { projectToRun } from "../../../test/support/run.ts";

// The verify command has no `$OUT`.
const until = (file: string) => `until [ -e "$SQUAD_ROOT/../${file}" ]; do sleep 0.05; done`;
const CHAIN = { a: "a wrong", b: "b < a", c: "c < b" };
/** It rejects `wrong`, once the last task has built on that. */
const AHEAD = { ahead: 3, verify: `${until("built")}; [ ! -e wrong ]` };
const LATER = 'b) echo b >> b;; c) echo c >> c; touch "$OUT/built";;';
const worker = (mend: string, later = LATER) =>
  `case $T in a) if [ -e a ]; then ${mend}; else echo a > a; echo no > wrong; fi;; ${later} esac`;
const AMEND = "git rm -q wrong; git commit -q --amend --no-edit";

test.each([
  ["amends its commit", AMEND],
  ["begins again", "git reset -q --hard HEAD^; echo a > a"],
])("what a prerequisite takes back when it %s does not land with the work built on it", async (_, mend) => {
  const { run, repo, filesOn, show, starts } = await projectToRun(CHAIN);
  const { branch, statuses, byId } = await run(worker(mend), AHEAD);
  expect(statuses).toEqual({ a: "merged", b: "merged", c: "merged" });
  expect([filesOn(branch), show(branch, "b"), show(branch, "c")]).toEqual([["README.md", "a", "b", "c"], "b\n", "c\n"]);
  expect([starts(), repo.git("log", "--full-history", branch, "--", "wrong")]).toEqual([["a", "b", "c", "a"], ""]);
  const [, kept] = /earlier commits are on (\S+)\./.exec(byId.c.notes.join(" "));
  expect(filesOn(kept)).toEqual(["README.md", "a", "b", "c", "wrong"]);
});

test("a task that was built on two keeps the work of the one that stands", async () => {
  const { run, filesOn, show } = await projectToRun({ a: "a wrong", b: "b", c: "b c < a b" });
  const later = 'b) echo b > b;; c) echo c | tee -a b > c; touch "$OUT/built";;';
  const { branch } = await run(worker(AMEND, later), AHEAD);
  expect([filesOn(branch), show(branch, "b")]).toEqual([["README.md", "a", "b", "c"], "b\nc\n"]);
});

test("a mend that is a new commit is merged under the later work, which stays as it is", async () => {
  const { run, filesOn } = await projectToRun(CHAIN);
  const { branch, tasks } = await run(worker("rm wrong"), AHEAD);
  expect([filesOn(branch), tasks.flatMap(({ notes }) => notes)]).toEqual([["README.md", "a", "b", "c"], []]);
});

test("a failed prerequisite that is closed stays out, and keeps its branch", async () => {
  const { run, team, filesOn, starts } = await projectToRun(CHAIN);
  const first = await run(worker("true"), { ...AHEAD, retries: 0 });
  expect(first.statuses).toEqual({ a: "failed", b: "blocked", c: "blocked" });
  await team.tasks.close("a");
  const { branch, statuses } = await run(worker("true"), { ahead: 3, verify: "true", resume: true });
  expect(statuses).toEqual({ b: "merged", c: "merged" });
  expect([filesOn(branch), starts()]).toEqual([
    ["README.md", "b", "c"],
    ["a", "b", "c"],
  ]);
  expect(filesOn(first.byId.a.branch)).toEqual(["README.md", "a", "wrong"]);
});

test("unfinished work is carried over too, before its worker goes on", async () => {
  const { run, repo, filesOn, show } = await projectToRun({ a: "a wrong", b: "b < a" });
  const later = `b) echo b >> b; if [ -e "$OUT/built" ]; then ls > "$OUT/seen"; else touch "$OUT/built"; ${until("verified")}; exit 1; fi;;`;
  const verify = `${AHEAD.verify} && { [ ! -e a ] || touch "$SQUAD_ROOT/../verified"; }`;
  const { branch } = await run(worker(AMEND, later), { ahead: 3, verify });
  expect([filesOn(branch), show(branch, "b")]).toEqual([["README.md", "a", "b"], "b\nb\n"]);
  expect(repo.read("../seen")).not.toContain("wrong");
});

test.each([
  ["with markers", "a", 'grep -q "^>>>>>>>" a && echo both > a', "both\n"],
  ["without markers", "wrong", "rm wrong; echo kept >> a", "mended\nkept\n"],
])("a conflict %s in what is carried over goes to the worker, and uses no retry", async (_, file, resolve, result) => {
  const { run, show, starts, filesOn } = await projectToRun({ a: "a wrong", b: "a wrong b < a" });
  const later = `b) if [ -e b ]; then ${resolve}; else echo b > b; echo more >> ${file}; touch "$OUT/built"; fi;;`;
  const { branch, statuses } = await run(worker(`echo mended > a; git add a; ${AMEND}`, later), AHEAD);
  expect([statuses, starts()]).toEqual([{ a: "merged", b: "merged" }, ["a", "b", "a", "b"]]);
  expect([filesOn(branch), show(branch, "a")]).toEqual([["README.md", "a", "b"], result]);
});

test("a task that found nothing to change in such work looks again", async () => {
  const { run, filesOn } = await projectToRun({ a: "a wrong", b: "b < a" });
  const later =
    'b) if [ -e wrong ]; then touch "$OUT/built"; echo "SQUAD-NO-CHANGE: It is there."; else echo b > b; fi;;';
  const { branch } = await run(worker(AMEND, later), AHEAD);
  expect(filesOn(branch)).toEqual(["README.md", "a", "b"]);
});

test("a task whose change the mend already holds is merged, with no further work", async () => {
  const { run, starts } = await projectToRun({ a: "a wrong", b: "a < a" });
  const later = 'b) echo b >> a; touch "$OUT/built";;';
  const { byId } = await run(worker(`echo b >> a; git add a; ${AMEND}`, later), AHEAD);
  expect(byId.b).toMatchObject({
    status: "merged",
    notes: expect.arrayContaining([expect.stringContaining("already has")]),
  });
  expect(starts()).toEqual(["a", "b", "a"]);
});

test("a worker is never at work on a task that the log has as finished, which a resume would merge", async () => {
  const { run } = await projectToRun({ a: "a wrong", b: "a b < a" });
  const later = 'b) if [ -e b ]; then echo SQUAD-QUESTION: Which; else echo b | tee b >> a; touch "$OUT/built"; fi;;';
  const finishedWhenAsked = [];
  let wasFinished = false;
  await run(worker(`echo mended > a; git add a; ${AMEND}`, later), {
    ...AHEAD,
    onLogEvent(event, { tasks }) {
      if (event.type === "attempt-started") wasFinished = tasks.find(({ id }) => id === event.task).isFinished;
      if (event.type === "asked") finishedWhenAsked.push(wasFinished);
    },
  });
  expect(finishedWhenAsked).toEqual([false]);
});

test("a file that git ignored stays out, though the rule went with the prerequisite", async () => {
  const { run, repo, filesOn } = await projectToRun({ a: "a wrong .gitignore", b: "b < a" });
  const script = `case $T in
    a) if [ -e a ]; then git rm -q .gitignore; ${AMEND}; else touch a wrong; echo .env > .gitignore; fi;;
    b) echo b > b; echo KEY > .env; touch "$OUT/built";; esac`;
  const { branch } = await run(script, AHEAD);
  expect([filesOn(branch), repo.read(".git/squad/runs/epic/2-b.ignored/.env")]).toEqual([
    ["README.md", "a", "b"],
    "KEY\n",
  ]);
});

test("a worker that merged the rewritten prerequisite by itself leaves the old one behind too", async () => {
  const { run, filesOn, show } = await projectToRun({ a: "a wrong", b: "b < a" });
  const later = `b) echo b > b; git add b; git commit -qm b; touch "$OUT/built"
    until git cat-file -e squad/epic:a; do sleep 0.05; done
    git merge --no-edit squad/epic || { echo mended > a; git commit -qam Merge; };;`;
  const { branch } = await run(worker(`echo mended > a; git add a; ${AMEND}`, later), AHEAD);
  expect([filesOn(branch), show(branch, "a")]).toEqual([["README.md", "a", "b"], "mended\n"]);
});

test("a worktree with changes in a submodule is kept, and the task is carried over in another", async () => {
  const { run, repo, filesOn, warnings } = await projectToRun({ a: "a wrong", b: "b < a" });
  repo.git("clone", "-q", ".", "../library");
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.path("../library"), "library");
  repo.commit();
  const later = `b) echo b | tee b > library/built; touch "$OUT/built"; ${until("mending")};;`;
  const setup = "git -c protocol.file.allow=always submodule update --init -q";
  const { branch } = await run(worker(`touch "$OUT/mending"; ${AMEND}`, later), { ...AHEAD, setup });
  expect(filesOn(branch)).toEqual([".gitmodules", "README.md", "a", "b", "library"]);
  expect(warnings.join("\n")).toMatch(/is kept: .*library/);
});
