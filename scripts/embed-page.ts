import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const web = fileURLToPath(new URL("../apps/web", import.meta.url));
const SHARED_STYLES = ["base", "parts", "diff", "graph"];

async function scriptOf(page: string, includes: string): Promise<string> {
  const { output } = await build({
    cwd: web,
    input: `./src/page/${page}/main.tsx`,
    tsconfig: "./tsconfig.json",
    platform: "browser",
    write: false,
    // A library may import Node's modules for functions that the page does not use.
    external: /^node:/,
    treeshake: { moduleSideEffects: "no-external" },
    output: { format: "iife", minify: true },
  });
  if (output[0].imports.length > 0)
    throw new Error(`The ${page} page needs ${output[0].imports}, which a browser lacks.`);
  // A script element ends at the first of these, and a comment's start changes where it ends.
  const script = output[0].code.replace(/<(?=\/script|!--)/gi, "\\x3c");
  return JSON.stringify(`/* Includes ${includes}. */\n${script}`);
}

/** A browser hashes what it has parsed, in which every line ends in \n. */
function styleOf(...own: string[]): string {
  const sheets = [...SHARED_STYLES, ...own].map((name) =>
    readFileSync(join(web, `src/page/styles/${name}.css`), "utf8"),
  );
  return JSON.stringify(sheets.join("\n").replaceAll("\r\n", "\n"));
}

const SHARED_LIBRARIES = "Preact (MIT licence) and jsdiff (BSD-3-Clause licence)";

/** A bundler's `define`: puts the scripts and styles of the report and the live page into the CLI and the tests. */
export const embedPage = {
  REPORT_SCRIPT: await scriptOf("report", SHARED_LIBRARIES),
  REPORT_STYLE: styleOf("specs", "team"),
  LIVE_SCRIPT: await scriptOf(
    "live",
    `markdown-it (MIT licence), entities (BSD-2-Clause licence), ${SHARED_LIBRARIES}`,
  ),
  LIVE_STYLE: styleOf("runs", "task", "tidy"),
};
