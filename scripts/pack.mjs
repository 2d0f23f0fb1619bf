// `npm run tarballs [-- <folder>]` packs every library and command.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "./support/checkout.mjs";
import { buildAll, install } from "./support/set-up.mjs";
import { stagePackages } from "./support/stage.mjs";
import { run } from "./support/tools.mjs";

const [folder] = process.argv.slice(2);
const destination = folder ? resolve(process.env.INIT_CWD ?? ".", folder) : join(ROOT, "tarballs");

install();
buildAll();
const staging = mkdtempSync(join(tmpdir(), "squad-pack-"));
process.on("exit", () => rmSync(staging, { recursive: true, force: true }));
mkdirSync(destination, { recursive: true });
run("npm", ["pack", "--pack-destination", destination, ...stagePackages(staging)], { cwd: staging });
console.log(`The tarballs are in ${destination}`);
