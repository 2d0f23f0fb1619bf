import { expect, test } from "vitest";
import { prose, tempProject } from "#testing";
import { eventually, expectAccessible, MARKUP, PHONE, textOf, withBrowser } from "./browser.ts";
import { served } from "./served.ts";

const visit = withBrowser();

function untidyProject() {
  const done = (name: string) => `# ${name}\n\n**Status:** Done\n\n${prose(name)}\n- [x] Build it\n- [x] Ship it\n`;
  const files = tempProject({
    "README.md": "# Shop\n\n[Login](specs/login.md)\n",
    "specs/login.md": done("Login"),
    "specs/search.md": done("Search"),
    "specs/001-pay/spec.md": `# Payments\n\n**Status:** In progress\n\n${prose("pay")}\nIt needs [the login](../login.md).\n`,
    "specs/001-pay/tasks.md": "# Tasks\n\n- [x] T001 Take cards\n- [ ] T002 Give refunds\n",
  });
  files.commit(30);
  return files;
}

test("specs are filtered by verdict and read with their evidence, and reload and Back keep the place", async () => {
  const { page } = await visit(`${(await served(untidyProject().root)).url}#specs`);
  const titles = () => page.locator(".item .title").allTextContents();
  await page.getByRole("button", { name: "done 2" }).click();
  await eventually(titles).toEqual(["Login", "Search"]);
  await page.getByRole("button", { name: "live 1" }).click();
  await page.getByRole("link", { name: /^Payments/ }).click();
  await eventually(() => textOf(page, ".judgement")).toMatch(/^live .*In progress/);
  await page.getByRole("link", { name: "tasks.md" }).click();
  await eventually(() => textOf(page, ".markdown")).toBe("Tasks ☑ T001 Take cards ☐ T002 Give refunds");
  await page.reload();
  expect(page.url()).not.toContain("token");
  await eventually(() => textOf(page, ".markdown")).toContain("Give refunds");
  expect(await titles()).toEqual(["Payments"]);
  await page.goBack();
  await page.getByRole("link", { name: "the login" }).click();
  await eventually(() => textOf(page, ".judgement")).toMatch(/^done /);
  await expectAccessible(page);
  await page.getByRole("button", { name: /^All/ }).click();
  await page.keyboard.press("/");
  await page.keyboard.type("SEARCH");
  await eventually(titles).toEqual(["Search"]);
});

test("the tidy plan is applied without the unticked rows, and undone from either view", async () => {
  const files = untidyProject();
  const before = files.snapshot();
  const { page } = await visit(`${(await served(files.root)).url}#specs`, PHONE);
  await page.getByRole("checkbox", { name: "Archive specs/search.md" }).uncheck();
  await expectAccessible(page);
  async function apply() {
    await page.getByRole("button", { name: "Apply to 1 item" }).click();
    await page.getByText("Tidied 1 item.").waitFor();
    expect([files.has("specs/login.md"), files.has("specs/search.md")]).toEqual([false, true]);
    expect(files.read("README.md")).toContain("archive/login.md");
  }
  await apply();
  await page.getByRole("button", { name: "Undo the tidy" }).click();
  await page.getByText("Undid tidy").waitFor();
  expect(files.snapshot()).toEqual(before);

  await apply();
  await page.getByRole("link", { name: "Trash" }).click();
  await eventually(() => page.locator(".operation .tag").allTextContents()).toEqual(["applied", "undone"]);
  await page.locator(".operation summary").first().click();
  await eventually(() => textOf(page, ".folded")).toContain("specs/login.md");
  await expectAccessible(page);
  const mended = files.read("README.md");
  files.write("README.md", "Edited since\n");
  await page
    .getByRole("button", { name: /^Undo tidy/ })
    .first()
    .click();
  await eventually(() => textOf(page, ".notices")).toMatch(/Partly undid tidy.*README.md/);
  expect(files.read("README.md")).toBe("Edited since\n");
  files.write("README.md", mended);
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page
    .getByRole("button", { name: /^Undo tidy/ })
    .first()
    .click();
  await eventually(() => page.locator(".operation .tag").allTextContents()).toEqual(["undone", "undone"]);
  expect(files.snapshot()).toEqual(before);
});

test("the plan can take in abandoned and recent work, and a reload keeps those choices", async () => {
  const files = tempProject({
    "specs/feed.md": `# Feed\n\n${prose("feed")}\n- [x] Design it\n- [ ] Build it\n- [ ] Sort it\n`,
  });
  files.commit(300);
  for (const name of ["login", "search"])
    files.write(`specs/${name}.md`, `# ${name}\n\n**Status:** Done\n\n${prose(name)}`);
  files.commit();
  const { page } = await visit(`${(await served(files.root)).url}#specs`, PHONE);
  await page.getByText("Nothing to tidy").waitFor();
  await page.getByRole("checkbox", { name: "Include abandoned plans" }).check();
  await page.getByRole("checkbox", { name: "Archive specs/feed.md" }).waitFor();
  await page.getByRole("combobox", { name: "Last changed" }).selectOption("Any time");
  await page.reload();
  await page.getByRole("checkbox", { name: "Archive specs/search.md" }).uncheck();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Apply to 2 items" }).click();
  await page.getByText("Tidied 2 items.").waitFor();
  expect(["feed", "login", "search"].filter((name) => files.has(`specs/${name}.md`))).toEqual(["search"]);
});

test("a plan that has changed since it was shown, here by a new protection in the config, is not applied", async () => {
  const files = untidyProject();
  const { page } = await visit(`${(await served(files.root)).url}#specs`);
  await page.getByRole("button", { name: "Untick all" }).click();
  await page.getByRole("button", { name: "Tick all" }).click();
  files.write(".squad/squad.config.json", JSON.stringify({ specs: { protect: ["specs/login.md"] } }));
  const before = files.snapshot();
  await page.getByRole("button", { name: "Apply to 2 items" }).click();
  await page.getByText("The project has changed").waitFor();
  await page.getByRole("button", { name: "Apply to 1 item" }).waitFor();
  expect(files.snapshot()).toEqual(before);
});

test("a spec's markup, scripts and images stay text", async () => {
  const text = [
    `# ${MARKUP}`,
    "<script>alert(1)</script>",
    '<a href="javascript:alert(1)">raw</a>',
    "[a](javascript:alert(1)) [b](JaVa&#83;cript:alert(1)) [c](data:text/html,x) [d](//other.example/x.md) <vbscript:x>",
    "![picture](http://other.example/x.png) [site](https://other.example/)",
    `| a | b |\n|--|:-:|\n| ${"x".repeat(200)} | \`<b>\` |`,
  ].join("\n\n");
  const { page } = await visit(
    `${(await served(tempProject({ "specs/x.md": text }).root)).url}#specs?spec=specs/x.md`,
    PHONE,
  );
  await eventually(() => textOf(page, ".markdown")).toContain("<script>alert(1)</script>");
  expect(await page.locator("main").locator("img, script, b").count()).toBe(0);
  expect(await page.locator(".markdown a").evaluateAll((links) => links.map((link) => [link.href, link.rel]))).toEqual([
    ["https://other.example/", "noreferrer"],
  ]);
  await expectAccessible(page);
});
