import { openProject, type ProjectReport, type ReportOptions } from "@squad/project";
import type { Page } from "playwright-core";
import type { TestProject } from "#testing";
import { reportDocument } from "../src/report-document.ts";
import { eventually } from "./browser.ts";

/** Writes a project's report, and gives its file. */
export async function pageOf(files: TestProject, alter = (_: ProjectReport) => {}, options: ReportOptions = {}) {
  const project = await openProject(files.root);
  const report = await project.report(options).finally(project.close);
  alter(report);
  files.write("report.html", reportDocument(report));
  return files.path("report.html");
}

export async function unfold(page: Page) {
  for (const summary of await page.locator("summary").all())
    await summary.evaluate((element) => element.parentElement.setAttribute("open", ""));
  await eventually(() => page.locator("details:not(:has(.folded))").count()).toBe(0);
}
