import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from "vitest";
import { findChromium } from "../../../scripts/support/chromium.mjs";

const MISSING = "Chromium is neither on PATH nor named by SQUAD_TEST_CHROMIUM, so the page's tests are skipped.";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
// The themes differ only in their colours.
const THEMES = [
  ["dark", ["color-contrast", "link-in-text-block"]],
  ["light", ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]],
] as const;

const executablePath = findChromium();

/** Gives the tests around it a way to open a file or a server. A test fails if its page logs an error or asks for anything else. */
export function withBrowser() {
  let browser: Browser | undefined;
  if (!executablePath && process.env.SQUAD_TEST_REQUIRE_ALL !== "1") {
    process.stderr.write(`${MISSING}\n`);
    beforeEach(({ skip }) => skip(MISSING));
  } else {
    beforeAll(async () => {
      if (!executablePath) throw new Error("SQUAD_TEST_REQUIRE_ALL is set, and Chromium was not found.");
      browser = await chromium.launch({
        executablePath,
        args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      });
    });
    afterAll(() => browser?.close());
  }
  return async (place: string, options: BrowserContextOptions = {}) => {
    const isServed = place.startsWith("http:");
    const page = await browser.newPage({ offline: !isServed, ...options });
    const address = isServed ? place : pathToFileURL(place).href;
    const isOwn = (url: string) =>
      isServed ? url.startsWith(new URL("/", address).href) : url.split("#")[0] === address;
    const complaints: string[] = [];
    // A request that is refused or cut off is the page's to explain.
    page.on(
      "console",
      (message) => message.text().startsWith("Failed to load resource") || complaints.push(message.text()),
    );
    page.on("dialog", (dialog) => complaints.push(dialog.message()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => isOwn(request.url()) || complaints.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(address);
    return { page, complaints };
  };
}

export const PHONE = { viewport: { width: 320, height: 640 } };
export const MARKUP = "</script><!--<img src=x onerror=alert(1)> &amp; $& '";

export const eventually = (look: () => unknown) => expect.poll(look, { timeout: 60_000 });
export const textOf = async (page: Page, selector: string) =>
  (await page.locator(selector).innerText()).replace(/\s+/g, " ").trim();

/** Holds what is on the screen to WCAG 2.1 AA in both themes, and to the width of its window. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  for (const [colorScheme, runOnly] of THEMES) {
    await page.emulateMedia({ colorScheme });
    const violations = await page.evaluate<axe.Result[]>(
      `axe.run(${JSON.stringify({ runOnly, preload: false, resultTypes: ["violations"] })}).then((all) => all.violations)`,
    );
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.html} ${node.failureSummary}`)),
    ).toEqual([]);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(page.viewportSize().width);
}
