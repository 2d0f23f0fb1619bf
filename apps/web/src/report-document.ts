import type { ProjectReport } from "@squad/project";
import { contentPolicy, hashOf } from "./content-policy.ts";
import { htmlPage } from "./html-page.ts";
import { packReport } from "./packed-report.ts";

// Put in at build time by scripts/embed-page.ts.
declare const REPORT_SCRIPT: string;
declare const REPORT_STYLE: string;

// Hygiene knows a report by this start too, so that a committed one protects no spec.
const STAMP = /^<!doctype html>\n<!-- squad-report (\S+) -->\n/;
const LONGEST_STAMP = 200;

/** The whole report, as one file that loads nothing. */
export function reportDocument(report: ProjectReport): Buffer {
  const [script, style] = [REPORT_SCRIPT, REPORT_STYLE];
  const head = `<meta http-equiv="Content-Security-Policy" content="${contentPolicy(script, style)}">`;
  const body = Buffer.from(htmlPage({ title: "Squad report", head, script, style, data: packReport(report) }));
  return Buffer.concat([Buffer.from(`<!doctype html>\n<!-- squad-report ${hashOf(body)} -->\n`), body]);
}

/** Whether this is a report that nobody has edited. Git may have changed its line endings. */
export function isUntouchedReport(bytes: Buffer): boolean {
  const plain = bytes.includes("\r") ? Buffer.from(bytes.toString().replaceAll("\r\n", "\n")) : bytes;
  const stamp = STAMP.exec(plain.toString("latin1", 0, LONGEST_STAMP));
  return stamp !== null && stamp[1] === hashOf(plain.subarray(stamp[0].length));
}
