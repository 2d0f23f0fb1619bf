import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from "vitest";

const MISSING = "Chromium is neither on PATH nor named by SQUAD_TEST_CHROMIUM, so the report page's tests are skipped.";

const executablePath =
  process.env.SQUAD_TEST_CHROMIUM ||
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** Gives the tests around it a way to open a file. A test fails if its page logs an error or asks for anything else. */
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
        args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
      });
    });
    afterAll(() => browser?.close());
  }
  return async (file: string, options: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ offline: true, ...options });
    const address = pathToFileURL(file).href;
    const complaints: string[] = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => request.url() === address || complaints.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    await page.goto(address);
    return { page, complaints };
  };
}
