import { setTimeout as sleep } from "node:timers/promises";
import { openProject, type ProjectReport } from "@squad/project";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { prose, spec, type TestProject, tempProject } from "#testing";
import { layOut } from "../src/page/team/graph-layout.ts";
import { reportDocument } from "../src/report-document.ts";
import { withBrowser } from "./browser.ts";

const MARKUP = "</script><!--<img src=x onerror=alert(1)> &amp; $& \u2028'";

const visit = withBrowser();

function someSpecs() {
  const project = tempProject({
    "specs/active/login.md": `# Login\n\n${prose("login")}Links last ten minutes.\n`,
    "specs/reference/login.md": `# Login\n\n${prose("login")}Links last five minutes.\n`,
    "specs/links.md": "# Café menu\n[gone](gone.md)\n",
  });
  project.writeAll({ "specs/old.md": spec("old"), "specs/README.md": "# Index\n" }, 200);
  return project;
}

/** A run in which the first task merged after a blocker and some drift, and the second failed. */
async function addTeam(files: TestProject, words = "Build it") {
  const project = await openProject(files.root);
  const { tasks, agents, applyPlan, record } = await project.team();
  await tasks.add({ id: "e", title: "Epic", type: "epic" });
  await tasks.add({ id: "t1", title: words, parent: "e" });
  await tasks.add({ id: "t2", title: "Test it", parent: "e", after: ["t1"] });
  await applyPlan(["e"], { agents: ["ann"], assign: false });
  await record({ type: "run-started", data: { branch: "squad/e" } });
  await tasks.claim({ id: "t1", agent: "ann" });
  await sleep(5);
  await agents.setState("ann", "stuck");
  await sleep(5);
  await record({ type: "drift", agent: "ann", task: "t1", data: { files: [words] } });
  await tasks.close("t1", { agent: "ann" });
  await record({ type: "run-task", agent: "ann", task: "t2", data: { status: "failed", reason: words, branch: "b" } });
  await project.close();
}

async function pageOf(files: TestProject, alter = (_: ProjectReport) => {}) {
  const project = await openProject(files.root);
  const report = await project.report().finally(project.close);
  alter(report);
  files.write("report.html", reportDocument(report));
  return files.path("report.html");
}

const eventually = (look: () => unknown) => expect.poll(look, { timeout: 30_000 });
const titles = (page: Page) => page.locator("table.specs tbody bdi").allTextContents();
const textOf = async (page: Page, selector: string) => (await page.locator(selector).innerText()).replace(/\s+/g, " ");

async function unfold(page: Page) {
  for (const summary of await page.locator("summary").all())
    await summary.evaluate((element) => element.parentElement.setAttribute("open", ""));
  await eventually(() => page.locator("details:not(:has(.folded))").count()).toBe(0);
}

test("the built command's page shows the copies, the findings and the cleanup", async () => {
  const project = someSpecs();
  project.run(["report", "specs", "--html", "report.html", "--older-than", "30d"]);
  const { page } = await visit(project.path("report.html"));
  await unfold(page);
  expect(await page.getByRole("navigation").innerText()).not.toContain("Team");
  expect(await textOf(page, "#copies .lines")).toBe(
    "specs/active/login.md would stay specs/reference/login.md would go",
  );
  expect(await page.locator("del, ins").allTextContents()).toEqual(["ten", "five"]);
  const [left, right] = [await page.locator(".removed").boundingBox(), await page.locator(".added").boundingBox()];
  expect([right.y, right.x]).toEqual([left.y, left.x + left.width]);
  expect(await textOf(page, "#findings")).toMatch(/error broken-link .* specs\/links.md:2 /);
  expect(await textOf(page, "#cleanup")).toMatch(
    /1 file would go specs\/old.md not in git 200d 1 old spec stays readme .* specs\/README.md .*squad spec cleanup specs --older-than 30d/,
  );
});

test("the table is searched, sorted and filtered by age with the keyboard alone", async () => {
  const { page } = await visit(await pageOf(someSpecs()));
  async function tabTo(name: string) {
    const nameOfFocus = () => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent");
    for (let presses = 0; (await nameOfFocus()) !== name; presses++) {
      expect(presses, `${name} cannot be reached`).toBeLessThan(50);
      await page.keyboard.press("Tab");
    }
  }
  const shows = (...expected: string[]) => eventually(() => titles(page)).toEqual(expected);
  await tabTo("2 specs 181 to 365 days old");
  await page.keyboard.press("Enter");
  await shows("Index", "Spec old");
  await page.keyboard.press("Space");
  await tabTo("Search specs");
  await page.keyboard.type("MENU cafe");
  await shows("Café menu");
  await page.keyboard.press("Escape");
  await tabTo("Title");
  await page.keyboard.press("Enter");
  await shows("Café menu", "Index", "Login", "Login", "Spec old");
  await page.keyboard.press("Enter");
  await shows("Spec old", "Login", "Login", "Index", "Café menu");
  expect(await textOf(page, "[aria-sort=descending]")).toBe("Title");
});

test("a team with no specs has its plan, timeline, scores and post-mortem", async () => {
  const project = tempProject();
  await addTeam(project);
  const { page } = await visit(await pageOf(project));
  expect(await page.locator("h2, h3").allTextContents()).toEqual(["Team", "Plan", "Timeline", "Scores", "Post-mortem"]);
  expect(await textOf(page, ".graph")).toBe("Wave 1 Wave 2 Build it t1 · ann closed Test it t2 · ann failed");
  await page.getByRole("button", { name: /^Test it/ }).click();
  await page.getByText("It waits for t1.").waitFor();
  expect(await page.locator("path.chosen").count()).toBe(1);
  expect(await page.locator(".track button").evaluateAll((bars) => bars.map((bar) => bar.title))).toEqual([
    expect.stringMatching(/^ann: working for \d+s on t1 Build it/),
    expect.stringMatching(/^ann: stuck for \d+s on t1 Build it/),
  ]);
  expect(await textOf(page, "table tbody")).toBe("ann 1 0 1 9");
  expect(await textOf(page, "details:has-text('Tasks left')")).toContain("t2 Test it Build it Its work: b ann failed");
});

test("users' text stays text, and long words fit a phone", async () => {
  const words = `${MARKUP}${"x".repeat(150)}`;
  const path = `specs/<img src=x>${"y".repeat(150)}.md`;
  const project = tempProject({
    [path]: `---\ntitle: ${JSON.stringify(words.replace("\u2028", ""))}\n---\n${prose("a", 900)}[a](<b${"z".repeat(99)}>)\n`,
    "specs/b.md": `${prose("a", 900)}${words}\n`,
  });
  await addTeam(project, words);
  const file = await pageOf(project, (report) => Object.assign(report, { name: words }));
  expect(project.read("report.html")).not.toContain("<img");
  const { page } = await visit(file, { viewport: { width: 320, height: 640 } });
  await unfold(page);
  expect(await titles(page)).toContain(words.replace("\u2028", ""));
  for (const selector of ["h1", ".diff", ".graph", ".reason"])
    expect(await page.locator(selector).textContent()).toContain(words);
  expect(await page.locator("#findings").textContent()).toContain(path);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(320);
});

test("its policy lets it load nothing, not even a file beside it, and turn no text into markup", async () => {
  const project = someSpecs();
  project.write("beside.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>');
  const { page, complaints } = await visit(await pageOf(project));
  expect(complaints).toEqual([]);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  expect(policy.replace(/'sha256-\S+'/g, "hash")).toBe(
    "default-src 'none'; script-src hash; style-src hash; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
  );
  const refused = await page.evaluate(`new Promise((resolve) => {
    document.onsecuritypolicyviolation = (event) => resolve(event.effectiveDirective);
    Object.assign(new Image(), { src: "beside.svg", onload: () => resolve("loaded") });
  })`);
  expect(refused).toBe("img-src");
  await expect(page.evaluate("document.body.innerHTML = '<b>'")).rejects.toThrow("TrustedHTML");
  await page.close();
  complaints.length = 0;
});

test("it follows the system's theme until the button is pressed", async () => {
  const { page } = await visit(await pageOf(someSpecs()), { colorScheme: "dark" });
  const isDark = async () =>
    Number((await page.evaluate<string>("getComputedStyle(document.body).backgroundColor")).match(/\d+/)) < 128;
  expect(await isDark()).toBe(true);
  await page.getByRole("button", { name: "Use the light theme" }).click();
  expect(await isDark()).toBe(false);
});

test("it draws a page at a time of 20,000 specs, and searches them all", async () => {
  const file = await pageOf(someSpecs(), ({ specs }) => {
    const many = (make) => Array.from({ length: 20_000 }, (_, i) => make(`specs/${i}.md`, i));
    specs.rows = many((path, i) => ({ ...specs.rows[0], path, title: `Spec ${i}` }));
    specs.findings = many((path) => ({ ...specs.findings[0], path }));
    specs.cleanup.remove = many((path) => ({ ...specs.cleanup.remove[0], path }));
  });
  const { page } = await visit(file);
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await page.getByRole("button", { name: "Last page of specs", exact: true }).click();
  await page.getByText("19,981–20,000 of 20,000").waitFor();
  await page.getByRole("searchbox").fill("12345");
  await eventually(() => titles(page)).toEqual(["Spec 12345"]);
});

test("the graph of a large plan is cut at 400 tasks, none on top of another", () => {
  const wave = (n: number) =>
    Array.from({ length: 30 }, (_, i) => ({
      id: `${n}.${i}`,
      agent: null,
      dependsOn: n ? [`${n - 1}.${29 - i}`] : [],
    }));
  const { nodes, edges, nodesLeftOut, rows } = layOut(Array.from({ length: 20 }, (_, n) => wave(n)));
  expect([nodes.length, nodesLeftOut, rows.length, edges.length]).toEqual([400, 200, 14, 370]);
  expect(new Set(nodes.map(({ x, y }) => `${x} ${y}`)).size).toBe(400);
  expect(nodes.find(({ id }) => id === "1.29").x).toBe(0);
});
