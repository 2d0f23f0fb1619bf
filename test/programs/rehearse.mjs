// `node test/programs/offline.mjs node test/programs/rehearse.mjs [command…]` opens a shell, or runs a command, in a
// small project whose team is on the real programs, with `teamScript` as their model. All of it is removed afterwards.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { CLI, ROOT } from "../../scripts/support/checkout.mjs";
import { startModel } from "./scripted-model.mjs";
import { pointAt } from "./settings.mjs";
import { SAMPLE_TASKS, teamScript } from "./team-script.mjs";

const CONFIG = {
  team: { program: "claude", verify: "test -d src" },
  agents: { ada: { program: "claude" }, bo: { program: "codex" }, reviewer: { program: "copilot" } },
};
const FILES = {
  ".squad/squad.config.json": JSON.stringify(CONFIG, null, 2),
  ...Object.fromEntries(Object.keys(CONFIG.agents).map((name) => [`.squad/agents/${name}/charter.md`, `# ${name}\n`])),
  "specs/signs/tasks.md": SAMPLE_TASKS,
  "src/name.txt": "The corner shop\n",
};

const base = mkdtempSync(join(tmpdir(), "squad-rehearsal-"));
process.on("exit", () => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));
const [cwd, bin] = ["shop", "bin"].map((name) => join(base, name));
const model = await startModel(teamScript());
const settings = pointAt(model.url, join(base, "home"));
const env = { ...settings, PATH: bin + delimiter + settings.PATH, TERM: process.env.TERM, TMUX_TMPDIR: base };

mkdirSync(bin);
symlinkSync(CLI, join(bin, "squad"));
symlinkSync(join(ROOT, "apps/create-squad/dist/index.js"), join(bin, "create-squad"));
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}
const setUp = `git init -q -b main && git add . && git commit -qm Start
git init -q --bare ../origin.git && git remote add origin "$PWD/../origin.git" && git push -qu origin main`;
execFileSync("sh", ["-ec", setUp], { cwd, env });

// Ctrl-C is for the command, which needs the model while it stops.
process.on("SIGINT", () => {});
const [command = "bash", ...args] = process.argv.slice(2);
const [status] = await once(spawn(command, args, { cwd, env, stdio: "inherit" }), "exit");
model.close();
process.exitCode = status ?? 1;
