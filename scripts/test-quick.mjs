// `npm run test:quick [-- <vitest arguments>]` runs the tests that need no build, server, browser or agent runtime.
import { install } from "./support/set-up.mjs";
import { run } from "./support/tools.mjs";

const QUICK = ["errors", "mask", "formats", "config", "git", "progress-hooks", "programs", "hygiene", "team"];
const filters = ["test/architecture.test.ts", ...QUICK.map((name) => `packages/${name}/`)];
// Sharing loaded modules between files, and leaving out the longest property test, keeps this under a minute.
const flags = ["--no-isolate", "--exclude=**/no-broken-links.test.ts"];

install();
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...filters, ...flags, ...process.argv.slice(2)], {
  stdio: "inherit",
});
