// What `npm start` shows: Squad tidies a throwaway copy of the example project, then takes it all back.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";
import { CLI, fail } from "../scripts/support/checkout.mjs";
import { copyMessyProject, git } from "./copy-messy-project.mjs";

const STEPS = [
  ["Which files are finished, and which still matter? This only shows the plan.", "tidy"],
  ["Nobody ticked this plan's boxes. Why is it done?", "tidy --explain plans/scale-recipes.md"],
  ["Carry the plan out.", "tidy --apply"],
  ["Take it all back.", "undo"],
];

if (spawnSync("git", ["--version"]).status !== 0) fail("the tour needs git, to give the example project a history.", 2);

const folder = mkdtempSync(join(tmpdir(), "squad-tour-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));
process.stdout.on("error", () => process.exit());

const project = join(folder, "larder");
copyMessyProject(project);
console.log("A tour of Squad, on a throwaway copy of examples/messy-project.");

// A GIT_DIR or a registry URL of the user's would lead out of the copy.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT|SQUAD)_/.test(name)));
for (const [purpose, command] of STEPS) {
  console.log(`\n${styled("dim", `# ${purpose}`)}\n${styled("bold", `$ squad ${command}`)}`);
  try {
    execFileSync(process.execPath, [CLI, ...command.split(" ")], { cwd: project, env, stdio: "inherit" });
  } catch {
    fail(`the tour stopped at: squad ${command}`);
  }
}

const changes = git(project, ["status", "--porcelain"]);
if (changes) fail(`the copy is not as it was:\n${changes}`);
console.log(`
git status is clean: every file is back as it was.

Try it on a project of your own. This changes none of its files:
  npm start -- -C /path/to/project tidy
To install the squad command, see docs/install.md.`);

function styled(style, text) {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
