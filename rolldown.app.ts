import { chmodSync, readFileSync } from "node:fs";
import { defineConfig } from "rolldown";
import { embedHook } from "./scripts/embed-hook.ts";
import { embedOutlineWorker } from "./scripts/embed-outline-worker.ts";
import { embedPage } from "./scripts/embed-page.ts";
import { embedSourceId } from "./scripts/embed-source-id.ts";

const { dependencies = {} } = JSON.parse(readFileSync("package.json", "utf8"));

// Bundles a command from the libraries' source, so that each subcommand loads only the modules that it uses. tsup builds
// the libraries; here its chunks would hold all that a library exports, and start-up would take a third longer.
export default defineConfig({
  input: "src/index.ts",
  platform: "node",
  tsconfig: "../../tsconfig.json",
  external: (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`)),
  // The CommonJS build of jsonc-parser cannot be bundled.
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node20", define: { ...embedHook, ...embedOutlineWorker, ...embedSourceId, ...embedPage } },
  // A warning, such as an import that is not found, would be a fault in the command.
  onLog: (level, log, handle) =>
    log.code !== "INEFFECTIVE_CHUNK_OPTIMIZATION" && handle(level === "warn" ? "error" : level, log),
  output: {
    dir: "dist",
    cleanDir: true,
    // Node 20 loads many small CommonJS files faster than as many ES modules.
    format: "cjs",
    strict: true,
    // What every command loads is one file.
    codeSplitting: {
      groups: [{ name: "frame", test: /apps\/cli\/src\/(main|action|options|output\/blocks)\.ts$/ }],
    },
    // Names are kept, for stack traces.
    minify: { mangle: false, compress: false },
    comments: { legal: true, annotation: false, jsdoc: false },
  },
  plugins: [
    {
      name: "check-node-version-first",
      transform: {
        filter: { id: /apps\/[^/]+\/src\/index\.ts$/ },
        handler: (code) => code.replace(/^#!.*\n/, '$&import "../../../scripts/support/node-version.mjs";'),
      },
    },
    {
      name: "make-runnable",
      writeBundle: () => chmodSync("dist/index.js", 0o755),
      generateBundle() {
        this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "commonjs" }\n' });
      },
    },
  ],
});
