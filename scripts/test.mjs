// `npm test [-- <vitest arguments>]`
import { buildAll, install } from "./support/set-up.mjs";
import { run } from "./support/tools.mjs";

install();
buildAll();
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)], { stdio: "inherit" });
