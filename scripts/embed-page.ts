import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const page = fileURLToPath(new URL("../apps/web/src/page", import.meta.url));

const { output } = await build({
  cwd: page,
  input: "./main.tsx",
  tsconfig: "../../tsconfig.json",
  platform: "browser",
  write: false,
  output: { format: "iife", minify: true },
});
const script = `/* Includes Preact (MIT licence) and jsdiff (BSD-3-Clause licence). */\n${output[0].code}`;
if (/<\/script|<!--/i.test(script)) throw new Error("The report page's script cannot be put in a <script> element.");

// In the order of their names, so base.css is first.
const sheets = readdirSync(join(page, "styles")).sort();
const style = sheets.map((name) => readFileSync(join(page, "styles", name), "utf8")).join("\n");

/** A bundler's `define`: puts the script and styles of the report page into the CLI, in builds and in tests. */
export const embedPage = { PAGE_SCRIPT: JSON.stringify(script), PAGE_STYLE: JSON.stringify(style) };
