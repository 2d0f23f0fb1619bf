import { writeFileSync } from "node:fs";
import { openProject } from "@squad/project";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { eventually, expectAccessible, MARKUP, PHONE, textOf, withBrowser } from "./browser.ts";
import { planRun, until } from "./running.ts";
import { served } from "./served.ts";

const visit = withBrowser();

const lane = (page: Page, name: string) =>
  eventually(() => page.locator(`.lane[aria-label="${name}"] .task-card bdi`).allTextContents());
const state = (page: Page) => eventually(() => textOf(page, ".run-name .tag"));
const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();

test("a run shows as it begins, and its tasks move across the board and the graph", async () => {
  const run = await planRun({ a: "", b: "a" }, `${until("go-$T")}; echo "$T" > "$T.txt"`);
  const { page } = await visit((await served(run.files.root)).url);
  await page.getByText("squad team run ").waitFor();
  const ended = run.start("--verify", until("verified"));
  await lane(page, "Working").toEqual(["Task a"]);
  await lane(page, "Waiting").toEqual(["Task b"]);
  expect(await textOf(page, ".card:has(h3:text('Agents'))")).toMatch(/1 of 2 at work .*Task a/);

  await press(page, "Pause");
  await state(page).toBe("paused");
  await press(page, "Unpause");
  await state(page).toBe("running");

  run.allow("go-a");
  await eventually(() => textOf(page, ".card:has(h3:text('Merge queue'))")).toMatch(/1 Task a verifying/);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Graph" }).click();
  await page.reload();
  run.allow("verified");
  await eventually(() => textOf(page, ".graph")).toMatch(/Task a a · \w+ merged Task b b · \w+ working/);
  await press(page, /^Task b/);
  await page.getByText("It comes after a.").waitFor();
  await page.getByRole("link", { name: "Open b" }).click();
  await state(page).toBe("working");
  await page.goBack();
  run.allow("go-b");
  await page.getByText("squad team finish").waitFor();
  expect(await textOf(page, ".figures")).toMatch(/^2 of 2 merged .* in all$/);
  expect(await ended).toBe(0);
});

test("a question, a failure and a review are on top and in the title, and each is dealt with from there", async () => {
  const script = `case $T in
    ask) grep -q "Use blue" "$SQUAD_PROMPT_FILE" || { echo "SQUAD-QUESTION: Which colour? $WORDS"; exit 0; } ;;
    fail) test -e "$OUT/mended" || { echo "It broke: $WORDS"; exit 1; } ;;
    esac; echo "$WORDS" > "$T.txt"`;
  const run = await planRun({ ask: "", fail: "", good: "" }, script, { words: MARKUP });
  const ended = run.start("--review", "me", "--retries", "0");
  const { page } = await visit((await served(run.files.root)).url, PHONE);
  await eventually(() => page.locator(".needs .tag").allTextContents()).toEqual(["question", "review", "failure"]);
  await eventually(() => page.title()).toMatch(/^\(3\) Needs you/);
  expect(await textOf(page, ".needs")).toContain(`Which colour? ${MARKUP}`);
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Your answer to ask" }).fill("Use blue");
  await press(page, "Answer");
  run.allow("mended");
  await press(page, "Retry fail");
  await eventually(() => page.locator(".needs .tag").allTextContents()).toEqual(["review", "review", "review"]);
  for (const task of ["ask", "fail", "good"]) {
    await page.getByRole("link", { name: `Review the changes of ${task}` }).click();
    await eventually(() => textOf(page, ".patch .added")).toContain(MARKUP);
    await press(page, "Approve");
    await state(page).toBe("merged");
    await page.goBack();
  }
  await eventually(() => page.title()).not.toContain("Needs you");
  expect(await page.locator("img").count()).toBe(0);
  expect(await ended).toBe(0);
});

test("comments on a diff's lines go back as one message, and the task shows its prompt, output and setbacks", async () => {
  const script = `cp "$SQUAD_PROMPT_FILE" "$OUT/prompt"; echo "Thinking $WORDS"; ${until("go")}; echo "Writing"
    if grep -q "Too vague" "$SQUAD_PROMPT_FILE"; then echo mended > a.txt; else printf 'one\\ntwo\\nthree\\n' > a.txt; fi`;
  const run = await planRun({ a: "" }, script, { words: MARKUP });
  run.start("--review", "me", "--retries", "0", "--verify", "echo 'expected 2, got 3'; exit 1");
  const { page } = await visit((await served(run.files.root)).url);
  await page.locator(".lane[aria-label=Working] a").click();
  await eventually(() => textOf(page, ".log")).toContain(`Thinking ${MARKUP}`);
  run.allow("go");
  await eventually(() => textOf(page, ".log")).toContain("Writing");
  await page.getByRole("link", { name: "Prompt" }).click();
  await eventually(() => page.locator("pre.text").textContent()).toBe(run.files.read("../prompt"));

  await page.getByRole("link", { name: "Changes" }).click();
  await press(page, "Comment on a.txt:3");
  await page.keyboard.type("Drop this");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Never mind");
  await press(page, "Remove the comment on a.txt:2");
  await press(page, "Comment on a.txt:1");
  await page.keyboard.type("Too vague");
  await page.reload();
  await page.getByRole("textbox", { name: "Tell the agent what to change" }).fill("Nearly there.");
  await expectAccessible(page);
  await press(page, "Send 2 comments");
  await eventually(() => textOf(page, ".patch")).toContain("mended");
  expect(run.files.read("../prompt")).toContain(
    "Nearly there.\n\nComments on your changes:\n\na.txt:1\n> one\nToo vague\n\na.txt:3\n> three\nDrop this",
  );
  expect(await page.locator(".comment").count()).toBe(0);

  await state(page).toBe("review");
  await press(page, "Approve");
  await eventually(() => textOf(page, ".callout")).toMatch(/^Why it failed .*expected 2, got 3/);
  await page.getByRole("link", { name: "History" }).click();
  await eventually(() => textOf(page, ".card:has(h3:text('Its steps'))")).toMatch(
    /failed .*got 3 .*verifying .*sent back .*working/,
  );
  await expectAccessible(page);
});

test("a task is stopped and tried again, a usage limit shows, and the run is stopped on a second press", async () => {
  const script = `echo "$T" > "$T.txt"; ${until("limit-$T")}; exit 75`;
  const run = await planRun({ a: "", b: "" }, script);
  const ended = run.start();
  const { page } = await visit((await served(run.files.root)).url);
  await lane(page, "Working").toEqual(["Task a", "Task b"]);
  await page.getByRole("searchbox").fill("task b");
  await lane(page, "Working").toEqual(["Task b"]);
  await page.locator(".lane a").click();
  await press(page, "Stop");
  await state(page).toBe("stopped");
  await press(page, "Retry");
  await state(page).toBe("working");
  await page.getByRole("link", { name: "← epic" }).click();
  run.allow("limit-a");
  await page.getByText("The usage limit of the worker is reached.").waitFor();
  await page.getByText("Waiting for its usage limit").waitFor();
  await press(page, "Stop the run");
  await state(page).toBe("running");
  await press(page, "Stop every agent?");
  await page.getByText("squad team run epic --resume").waitFor();
  expect(await ended).not.toBe(0);
});

test("a page that was cut off says so and catches up, and a killed run is not shown as working", async () => {
  const run = await planRun({ a: "", b: "a" }, `${until("go-$T")}; echo "$T" > "$T.txt"`);
  run.start();
  const { page } = await visit((await served(run.files.root)).url);
  await lane(page, "Working").toEqual(["Task a"]);
  await page.context().setOffline(true);
  await page.getByRole("alert").getByText("Not live.").waitFor();
  await eventually(() => page.title()).toMatch(/^Not live/);
  run.allow("go-a");
  await eventually(() => run.files.has("../started-b")).toBe(true);
  const caughtUp = page.waitForResponse(/api\/runs/).then((response) => response.json());
  await page.context().setOffline(false);
  expect(await caughtUp).toMatchObject({ states: [], events: [{ run: "epic" }] });
  await lane(page, "Merged").toEqual(["Task a"]);
  expect(await textOf(page, ".signal")).toBe("Live");

  run.kill();
  await state(page).toBe("interrupted");
  await lane(page, "Working").toEqual([]);
  await lane(page, "Held up").toEqual(["Task b"]);
});

test("a killed run lasted until its agents' last sign", async () => {
  const run = await planRun({ a: "" }, `sleep 6; echo "Still here"; ${until("never")}`);
  run.start();
  const { page } = await visit((await served(run.files.root)).url);
  await eventually(() => textOf(page, "main")).toContain("Still here");
  run.kill();
  await state(page).toBe("interrupted");
  expect(await textOf(page, ".figures")).not.toMatch(/ [0-5]s in all/);
});

test("another run can be chosen, and a log of 50 MB is read a window at a time", async () => {
  const run = await planRun({ a: "" }, 'echo "$T" > "$T.txt"');
  await run.start();
  const project = await openProject(run.files.root);
  onTestFinished(project.close);
  const { logFile } = await project.runTask("a");
  writeFileSync(logFile, `first\n${`${"x".repeat(99)}\n`.repeat(500_000)}last\n`);
  await (await project.team()).tasks.add({ id: "other", title: "Task other" });
  await project.run(["other"], { exec: "echo other > other.txt" });
  const { page } = await visit((await served(run.files.root)).url);
  await lane(page, "Merged").toEqual(["Task other"]);
  await page.getByRole("combobox", { name: "Run" }).selectOption("epic");
  await page.getByRole("link", { name: /^Task a/ }).click();
  await page.getByRole("link", { name: "Output" }).click();
  const edges = () => eventually(async () => (await page.locator(".log").textContent()).replace(/(x+\n)+/, "…"));
  await edges().toBe("…last\n");
  expect((await page.locator(".log").textContent()).length).toBeLessThan(70_000);
  for (const [button, shown] of [
    ["Start", "first\n…"],
    ["Later", "…"],
    ["Follow", "…last\n"],
    ["Earlier", "…"],
  ]) {
    await press(page, button);
    await edges().toBe(shown);
  }
});
