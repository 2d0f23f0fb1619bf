import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { manifest, ROOT } from "./checkout.mjs";
import { run } from "./tools.mjs";

/**
 * To prepare a git dependency, npm runs `npm install` in a temporary clone. Under `npm install -g` that inner run is
 * global as well: it moves the package's folder aside and links to the clone instead. Both are then deleted, so npm
 * exits 0 and no command works. Meanwhile the outer run is unpacking dependencies into that folder, and loses files.
 */
export function repairGlobalFolder(prefix) {
  const folder = join(prefix, process.platform === "win32" ? "node_modules" : "lib/node_modules", manifest.name);
  const isLink = fs.lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || fs.realpathSync(folder) !== fs.realpathSync(ROOT)) return;
  putBack(folder);
  replaceDependencies(folder);
}

/** At once, so that the outer run finds the folders that it made. */
function putBack(folder) {
  const movedAside = new RegExp(`^\\.${manifest.name}-[a-zA-Z0-9]{8}$`);
  const name = fs.readdirSync(dirname(folder)).find((sibling) => movedAside.test(sibling));
  fs.unlinkSync(folder);
  try {
    fs.renameSync(join(dirname(folder), name), folder);
  } catch {
    // This npm keeps no such folder, or the outer run has already made a new one.
    fs.mkdirSync(folder, { recursive: true });
  }
}

/** Installed apart and swapped in whole, as a half-unpacked package would pass for installed. npm builds them later. */
function replaceDependencies(folder) {
  const staging = fs.mkdtempSync(join(folder, ".staging-"));
  const { dependencies, optionalDependencies } = manifest;
  fs.writeFileSync(join(staging, "package.json"), JSON.stringify({ dependencies, optionalDependencies }));
  run("npm", ["install", "--prefix", staging, "--ignore-scripts", "--no-package-lock", "--no-audit"], { cwd: staging });
  const modules = join(folder, "node_modules");
  if (fs.existsSync(modules)) fs.renameSync(modules, join(staging, "damaged"));
  fs.renameSync(join(staging, "node_modules"), modules);
  fs.rmSync(staging, { recursive: true });
}
