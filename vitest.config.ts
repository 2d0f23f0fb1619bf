import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { embedHook } from "./scripts/embed-hook.ts";
import { embedOutlineWorker } from "./scripts/embed-outline-worker.ts";
import { embedPage } from "./scripts/embed-page.ts";
import { embedSourceId } from "./scripts/embed-source-id.ts";

const root = fileURLToPath(new URL(".", import.meta.url));

export default defineConfig({
  define: { ...embedHook, ...embedOutlineWorker, ...embedSourceId, ...embedPage },
  resolve: {
    alias: [
      { find: /^@squad\/([a-z-]+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@squad\/([a-z-]+)\/internal$/, replacement: `${root}packages/$1/src/internal.ts` },
      { find: /^#testing$/, replacement: `${root}test/support/index.ts` },
    ],
  },
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/*.test.ts", "test/release/*.test.ts"],
    globalSetup: ["test/support/hide-programs.ts", "test/support/share-servers.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Many tests wait on other processes, so one more than the cores keeps those busy.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
