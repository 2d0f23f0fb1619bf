import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const { output } = await build({
  cwd: fileURLToPath(new URL("..", import.meta.url)),
  input: "./packages/hygiene/src/outlines/worker.ts",
  tsconfig: "tsconfig.json",
  platform: "node",
  write: false,
  transform: { target: "node20" },
  output: { format: "cjs", strict: true, minify: { mangle: false, compress: false } },
});
const { code } = output[0];

/** A bundler's `define`: puts the program of the thread that parses specs into @squad/hygiene, in builds and in tests. */
export const embedOutlineWorker = {
  OUTLINE_WORKER_SOURCE: JSON.stringify(code),
  OUTLINE_READER_ID: JSON.stringify(createHash("sha256").update(code).digest("hex").slice(0, 12)),
};
