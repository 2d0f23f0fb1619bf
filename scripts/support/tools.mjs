import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fail, manifest, ROOT } from "./checkout.mjs";
import { buildEnvironment } from "./environment.mjs";

/** Runs a tool, and ends this process if it fails. Its output is shown only then: a good compile prints pages of warnings. */
export function run(command, args, { advice, ...options } = {}) {
  const defaults = { cwd: ROOT, env: buildEnvironment(), stdio: ["ignore", "pipe", "pipe"], maxBuffer: Infinity };
  const how = { ...defaults, ...options };
  // On Windows npm and npx are batch files, which only a shell starts. No library can help before the install.
  const { status, error, output } =
    process.platform === "win32" && /^np[mx]$/.test(command)
      ? spawnSync(`${command} ${args.map((arg) => `"${arg}"`).join(" ")}`, { ...how, shell: true })
      : spawnSync(command, args, how);
  if (error) fail(`could not run ${command}: ${error.message}`);
  if (status === 0) return;
  // Written synchronously, or exiting would cut a long log short.
  for (const text of output) if (text) writeFileSync(2, text);
  if (advice) console.error(`squad: ${advice}`);
  process.exit(status ?? 1);
}

/** The pinned pnpm, fetched by npx, which also puts it on PATH for turbo. */
export function pnpm(args, options) {
  run("npx", ["--yes", "--loglevel=error", "--package", manifest.packageManager, "--", "pnpm", ...args], options);
}
