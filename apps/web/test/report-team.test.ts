import { setTimeout as sleep } from "node:timers/promises";
import { openProject } from "@squad/project";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { openSample } from "../../../test/release/sample.ts";
import { eventually, expectAccessible, MARKUP, PHONE, textOf, withBrowser } from "./browser.ts";
import { pageOf } from "./reported.ts";
import { planRun, until } from "./running.ts";
import { served } from "./served.ts";

const visit = withBrowser();

const bars = (page: Page) => page.locator(".track button").evaluateAll((all) => all.map((bar) => bar.title));
const LEFT = "details:has-text('Tasks left')";

test("a failed run shows why, what that blocked and how to go on, and its time stands still", async () => {
  const run = await planRun({ a: "", b: "a", c: "b", d: "c" }, 'date +%N > "$T.txt"', { words: MARKUP });
  await run.start("--wait", "0s", "--retries", "1", "--verify", 'test ! -e b.txt || { echo "wrong: $WORDS"; exit 1; }');
  const durations: number[] = [];
  const report = () => pageOf(run.files, ({ team }) => durations.push(team.durationMs));
  const { page } = await visit(await report(), PHONE);
  expect(await page.locator("h2, h3").allTextContents()).toEqual(["Team", "Plan", "Timeline", "Post-mortem", "Scores"]);
  expect(await textOf(page, ".heading")).toMatch(/ to .*\d:\d\d:\d\d.* Its run has ended\.$/);
  expect(await textOf(page, ".tiles")).toMatch(/^1\/4 tasks completed 1 failed, blocking 2 \w+ in all/);
  expect(await textOf(page, ".next")).toContain("squad team run epic --resume");
  expect(await textOf(page, `${LEFT} .printed`)).toContain(`wrong: ${MARKUP}`);
  const [, log, branch] = /It blocks c, d\. Its log: (\S+) Its work: (\S+)/.exec(await textOf(page, LEFT));
  expect(run.files.has(log)).toBe(true);
  expect(await textOf(page, ".graph")).toMatch(/Task b b · \w+ failed Task c c blocked Task d d blocked$/);
  expect(
    (await bars(page)).map((title) => /: (.*) (?:for|after) \w+ on (\w)/.exec(title).slice(1).join(" ")).sort(),
  ).toEqual(["failed b", "working a", "working b"]);

  const card = page.getByRole("button", { name: /^Task d/ });
  await card.focus();
  await page.keyboard.press("Enter");
  for (const part of [card, page.getByText("It comes after c.")]) {
    await part.waitFor();
    const { x, y, width, height } = await part.boundingBox();
    expect([x >= 0, y >= 0, x + width <= PHONE.viewport.width, y + height <= PHONE.viewport.height + 1]).not.toContain(
      false,
    );
  }
  await expectAccessible(page);

  run.files.git("branch", "-D", branch);
  const later = await visit(await report());
  expect(await textOf(later.page, LEFT)).not.toContain("Its work");
  expect(durations[1]).toBe(durations[0]);
  const after = await visit(await pageOf(run.files, undefined, { session: "2999-01-01" }));
  expect(await textOf(after.page, ".heading")).not.toContain("No plan");
});

test("after a kill nobody is at work, and a resume does not lengthen the killed attempt", async () => {
  const run = await planRun({ a: "" }, `${until("go")}; echo a > a.txt`);
  const ended = run.start();
  await eventually(() => run.files.has("../started-a")).toBe(true);
  const live = await visit(await pageOf(run.files));
  expect(await textOf(live.page, "#team")).toMatch(/still going.* so far .* a · \w+ working/);
  run.kill();
  await ended;
  const drawn = [];
  const report = () => pageOf(run.files, ({ team }) => drawn.push(team.bars));
  const { page } = await visit(await report());
  expect(await textOf(page, "#team")).toMatch(/process is gone.* in all .* a · \w+ interrupted/);
  expect(await bars(page)).toEqual([expect.stringMatching(/: interrupted after /)]);
  run.allow("go");
  expect(await run.start("--resume")).toBe(0);
  await report();
  expect(drawn[1].toSorted((a, b) => a.from - b.from)).toEqual([
    drawn[0][0],
    expect.objectContaining({ kind: "retry" }),
  ]);
});

test("a run that version 0.1.0 logged is told from the team's log", async () => {
  const files = tempProject();
  const project = await openProject(files.root);
  const { tasks, agents, applyPlan, record } = await project.team();
  await tasks.add({ id: "e", title: "Epic", type: "epic" });
  await tasks.add({ id: "t1", title: MARKUP, parent: "e" });
  await tasks.add({ id: "t2", title: "Test it", parent: "e", after: ["t1"] });
  await applyPlan(["e"], { agents: ["ann"], assign: false });
  await record({ type: "run-started", data: { branch: "squad/e" } });
  await tasks.claim({ id: "t1", agent: "ann" });
  await sleep(5);
  await agents.setState("ann", "stuck");
  await sleep(5);
  await record({ type: "drift", agent: "ann", task: "t1", data: { files: [MARKUP] } });
  await tasks.close("t1", { agent: "ann" });
  await record({ type: "run-task", agent: "ann", task: "t1", data: { status: "merged" } });
  await record({
    type: "run-task",
    agent: "ann",
    task: "t2",
    data: { status: "blocked", reason: MARKUP, branch: "gone" },
  });
  await record({ type: "run-ended" });
  await project.close();
  const { page } = await visit(await pageOf(files));
  expect(await textOf(page, ".heading")).toContain("Its run has ended.");
  expect(await textOf(page, ".graph")).toBe(`Wave 1 Wave 2 ${MARKUP} t1 · ann merged Test it t2 blocked`);
  expect(await bars(page)).toEqual([
    expect.stringMatching(/^ann: working for /),
    expect.stringMatching(/^ann: another try for /),
  ]);
  expect(await textOf(page, "table tbody")).toBe("ann 1 0 1 9");
  expect(await textOf(page, LEFT)).toBe(`Tasks left 1 t2 Test it blocked ${MARKUP}`);
});

test("the half-done run of the 0.1.0 sample keeps its own times, and is on the live page too", async () => {
  const { project } = openSample("0.1.0");
  const { page } = await visit(await pageOf(project, ({ team }) => expect(team.durationMs).toBeLessThan(60_000)));
  expect(await textOf(page, "#team .heading")).toContain("Its run has ended.");
  const [, log] = /failed .*Its log: (\S+)/.exec(await textOf(page, LEFT));
  expect(project.has(log)).toBe(true);
  const live = await visit((await served(project.root)).url);
  await eventually(() => textOf(live.page, ".needs")).toContain("failure");
  expect(await textOf(live.page, ".figures")).toBe("1 of 2 merged");
});
