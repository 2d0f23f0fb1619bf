// `npm run test:programs [-- <vitest arguments>]`
import { buildCommands, install } from "./support/set-up.mjs";
import { run } from "./support/tools.mjs";

install();
buildCommands();
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/programs/vitest.config.ts"];
run(process.execPath, ["test/programs/offline.mjs", process.execPath, ...vitest, ...process.argv.slice(2)], {
  stdio: "inherit",
});
