import { createHash } from "node:crypto";
import type { ProjectReport } from "@squad/project";

// Put in at build time by scripts/embed-page.ts.
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

// Hygiene knows a report by this start too, so that a committed one protects no spec.
const STAMP = /^<!doctype html>\n<!-- squad-report (\S+) -->\n/;

/** The whole page. Users' text is only ever in the data, which the page's script shows as text. */
export function reportDocument(report: ProjectReport): string {
  // The browser hashes what it has parsed, in which every line ends in \n.
  const style = withPlainNewlines(PAGE_STYLE);
  const policy = [
    "default-src 'none'",
    `script-src '${hashOf(PAGE_SCRIPT)}'`,
    `style-src '${hashOf(style)}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const body = `<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Squad report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript, which it carries. It loads nothing.</noscript>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>
<script>${PAGE_SCRIPT}</script>
</body>
</html>
`;
  return `<!doctype html>\n<!-- squad-report ${hashOf(body)} -->\n${body}`;
}

/** Whether this is a report that nobody has edited. Git may have changed its line endings. */
export function isUntouchedReport(text: string): boolean {
  const plain = withPlainNewlines(text);
  const stamp = STAMP.exec(plain);
  return stamp !== null && stamp[1] === hashOf(plain.slice(stamp[0].length));
}

function withPlainNewlines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function hashOf(text: string): string {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}
