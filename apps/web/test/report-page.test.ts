import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { eventually, expectAccessible, MARKUP, PHONE, textOf, withBrowser } from "./browser.ts";
import { pageOf, unfold } from "./reported.ts";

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

const titles = (page: Page) => page.locator("table.specs tbody bdi").allTextContents();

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
    /1 file would go specs\/old.md not in git 200d 1 old spec stays readme .* specs\/README.md .*To see this plan: squad spec cleanup specs --older-than 30d To apply all of it: .* --apply/,
  );
});

test("it points to squad tidy, and warns where a cleanup would remove what the verdicts keep", async () => {
  const project = tempProject(
    {
      "specs/runbooks/deploy.md": `# Deploy\n\n${prose("deploy")}`,
      "specs/pay.md": `# Pay\n\n**Status:** Done\n\n${prose("pay")}`,
    },
    { daysOld: 200 },
  );
  const { page } = await visit(await pageOf(project));
  expect(await textOf(page, "#specs .next")).toBe("To plan the archiving of what is finished: squad tidy");
  expect(await textOf(page, "#cleanup .callout")).toMatch(/remove 1 file .* specs\/runbooks\/deploy.md\.$/);
  await expectAccessible(page);
});

test("the table is searched, sorted and filtered by age with the keyboard alone", async () => {
  const { page } = await visit(await pageOf(someSpecs()));
  async function tabTo(name: string) {
    const nameOfFocus = () => page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent");
    for (let presses = 0; !(await nameOfFocus()).endsWith(name); presses++) {
      expect(presses, `${name} cannot be reached`).toBeLessThan(50);
      await page.keyboard.press("Tab");
    }
  }
  const shows = (...expected: string[]) => eventually(() => titles(page)).toEqual(expected);
  await page.keyboard.press("Tab");
  await page.keyboard.type("MENU cafe");
  await shows("Café menu");
  await page.keyboard.press("Escape");
  await tabTo("2 specs 181 to 365 days old");
  await page.keyboard.press("Enter");
  await shows("Index", "Spec old");
  await tabTo("Show every age");
  await page.keyboard.press("Space");
  await eventually(() => textOf(page, ":focus")).toBe("All 5");
  await tabTo("Title");
  await page.keyboard.press("Enter");
  await shows("Café menu", "Index", "Login", "Login", "Spec old");
  await page.keyboard.press("Enter");
  await shows("Spec old", "Login", "Login", "Index", "Café menu");
  expect(await textOf(page, "[aria-sort=descending]")).toBe("Title");
});

test("users' text stays text, and long words fit a phone", async () => {
  const words = `${MARKUP}\u2028${"x".repeat(150)}`;
  const path = `specs/<img src=x>${"y".repeat(150)}.md`;
  const project = tempProject({
    [path]: `---\ntitle: ${JSON.stringify(words.replace("\u2028", ""))}\n---\n${prose("a", 900)}[a](<b${"z".repeat(99)}>)\n`,
    "specs/b.md": `${prose("a", 900)}${words}\n`,
  });
  const file = await pageOf(project, (report) => Object.assign(report, { name: words }));
  expect(project.read("report.html")).not.toContain("<img");
  const { page } = await visit(file, PHONE);
  await unfold(page);
  expect(await titles(page)).toContain(words.replace("\u2028", ""));
  for (const selector of ["h1", ".diff"]) expect(await page.locator(selector).textContent()).toContain(words);
  expect(await page.locator("#findings").textContent()).toContain(path);
  expect(await page.locator("img").count()).toBe(0);
  await expectAccessible(page);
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

test("it follows the system's theme until the button is pressed, and a reload forgets neither that nor the search", async () => {
  const { page } = await visit(await pageOf(someSpecs()), { colorScheme: "dark" });
  const isDark = async () =>
    Number((await page.evaluate<string>("getComputedStyle(document.body).backgroundColor")).match(/\d+/)) < 128;
  expect(await isDark()).toBe(true);
  await page.emulateMedia({ colorScheme: "light" });
  await page.getByRole("button", { name: "Use the dark theme" }).waitFor();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByRole("button", { name: "Use the light theme" }).click();
  await page.getByRole("searchbox").fill("menu");
  await page.reload();
  expect([await isDark(), await titles(page)]).toEqual([false, ["Café menu"]]);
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

test("each spec has its own age, also in a bundle", async () => {
  const project = tempProject();
  project.write("specs/001-pay/spec.md", "# Pay\n", 200);
  project.write("specs/001-pay/tasks.md", "# Pay tasks\n- [x] T001 Do it\n", 3);
  const { page } = await visit(await pageOf(project));
  expect(await page.locator(".age").allTextContents()).toEqual(["3d", "200d"]);
  expect(await textOf(page, ".legend")).toBe("1 fresh 0 aging 0 stale 1 ancient");
});

test("one spec's fate can be looked up: its verdict, what keeps it, and its findings", async () => {
  const project = someSpecs();
  project.writeAll(
    { "specs/kept.md": `# Kept\n\n${prose("kept")}`, "specs/needed.md": `# Needed\n\n${prose("needed")}` },
    200,
  );
  project.write("specs/done.md", `# Shipped\n\n**Status:** Done\n\n${prose("done")}\n- [x] All of it\n`);
  project.write("docs/guide.md", "[why](../specs/kept.md)\n");
  project.run(["task", "add", "Build it", "--id", "t1", "--spec", "specs/needed.md"]);
  const { page } = await visit(await pageOf(project));
  async function fateOf(title: string) {
    await page.getByRole("button", { name: title, exact: true }).last().click();
    await page
      .locator(`tr:has([aria-expanded=true]:text("${title}"), [aria-expanded=true] :text("${title}")) + .fate`)
      .waitFor();
    return textOf(page, ".fate");
  }
  expect(await fateOf("Kept")).toMatch(/It stays.* kept by docs\/guide.md/);
  expect(await fateOf("Needed")).toContain("kept by t1");
  expect(await fateOf("Spec old")).toContain("It would go");
  expect(await fateOf("Shipped")).toMatch(/Verdict done .*Done.* not older than 90d.* finished /);
  expect(await fateOf("Login")).toMatch(/spare copy of specs\/active\/login.md.* duplicate /);
  await expectAccessible(page);

  await page.locator("tr:has-text('specs/reference/login.md')").getByRole("link", { name: "1 finding" }).click();
  await eventually(() => page.locator("#findings summary strong").allTextContents()).toEqual(["duplicate"]);
  await eventually(() => page.evaluate("document.activeElement.id")).toBe("findings");
  await page.getByRole("searchbox").fill("shipped");
  await eventually(() => textOf(page, "#findings")).toMatch(/finished .*squad spec archive --finished/);
  await page.getByRole("searchbox").fill("kept");
  await eventually(() => textOf(page, "#cleanup")).toMatch(
    /0 files would go 1 old spec stays .*specs\/kept.md kept by docs\/guide.md/,
  );
  expect(await textOf(page, "#findings")).toContain("No finding matches");
  await page.getByRole("searchbox").fill("");
  await page.getByRole("button", { name: "done 1" }).click();
  await eventually(() => titles(page)).toEqual(["Shipped"]);
});

test("copies say which is the spare, which are identical, and each change in a long line", async () => {
  const text = (first: string, last: string) => `${prose("same", 3000)}${first} ${"and so on ".repeat(300)}${last}\n`;
  const project = tempProject({
    "specs/active/a.md": text("one", "red"),
    "specs/active/b.md": text("one", "red"),
    "specs/active/c.md": text("three", "blue"),
  });
  const { page } = await visit(await pageOf(project));
  expect(await textOf(page, "#copies summary")).toMatch(/^some identical 9\d% alike/);
  expect(await textOf(page, "#copies li:has-text('b.md')")).toMatch(
    /Identical to specs\/active\/a.md.*choose by hand. spare, but skipped/,
  );
  expect(await page.locator("del, ins").allTextContents()).toEqual(["one", "red", "three", "blue"]);
  expect(await textOf(page, "#findings")).toMatch(
    /Identical to specs\/active\/b.md\. 9\d% the same as specs\/active\/c.md/,
  );
});

test("Next stays under the pointer, and on a phone a search's results are in sight", async () => {
  const file = await pageOf(someSpecs(), ({ specs }) => {
    specs.rows = Array.from({ length: 45 }, (_, i) => ({
      ...specs.rows[0],
      path: `specs/${i}.md`,
      title: "Word ".repeat(45 - i),
    }));
  });
  const { page } = await visit(file, PHONE);
  const next = page.getByRole("button", { name: "Next page of specs", exact: true });
  await next.scrollIntoViewIfNeeded();
  const place = await next.boundingBox();
  for (const shown of ["21–40", "41–45"]) {
    await page.mouse.click(place.x + 5, place.y + 5);
    await page.getByText(`${shown} of 45`).waitFor();
    expect(await next.boundingBox()).toEqual(place);
  }
  await page.getByRole("searchbox").fill("44.md");
  await page.getByText("1 of 45").waitFor();
  const { y, height } = await page.locator(".specs tbody tr").boundingBox();
  expect(y > 0 && y + height < PHONE.viewport.height).toBe(true);
});
