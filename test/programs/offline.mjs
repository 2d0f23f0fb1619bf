// `node test/programs/offline.mjs <command…>` runs a command with the four agent programs on PATH, an empty
// environment, and no network but loopback. SQUAD_TEST_PROGRAMS names a folder where npm has installed them already.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fail, ROOT } from "../../scripts/support/checkout.mjs";
import { run } from "../../scripts/support/tools.mjs";

const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@github/copilot": "1.0.102",
  "@google/gemini-cli": "0.72.0",
  "@openai/codex": "0.177.3",
};

if (process.platform !== "linux") fail("This needs Linux, to keep the programs off the network.");
const folder = process.env.SQUAD_TEST_PROGRAMS ?? install();
const bin = join(folder, "node_modules/.bin");
if (!existsSync(join(bin, "claude"))) fail(`The programs are not installed in ${folder}.`);

const home = mkdtempSync(join(tmpdir(), "squad-home-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
const { PATH, TERM = "dumb", SQUAD_RECORD = "" } = process.env;
const variables = { PATH: [bin, PATH, "/usr/sbin"].join(delimiter), HOME: home, LANG: "C.UTF-8", TERM, SQUAD_RECORD };
const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv.slice(2)];
run("unshare", [process.getuid() === 0 ? "-n" : "-rn", ...inside], {
  env: variables,
  stdio: "inherit",
  cwd: process.cwd(),
});

function install() {
  const into = join(ROOT, "node_modules/.cache/agent-programs");
  mkdirSync(into, { recursive: true });
  // Claude Code's script puts its binary in place. The others need none.
  const manifest = { private: true, dependencies: VERSIONS, allowScripts: { "@anthropic-ai/claude-code": true } };
  writeFileSync(join(into, "package.json"), JSON.stringify(manifest));
  run("npm", ["install", "--no-audit", "--no-fund", "--prefix", into], { cwd: into, stdio: "inherit" });
  return into;
}
