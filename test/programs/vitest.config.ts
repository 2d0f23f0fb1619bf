import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

// Apart from `npm test`, because these need the four agent programs, which take a gigabyte.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["test/programs/*.test.ts"], globalSetup: [], testTimeout: 600_000 },
});
