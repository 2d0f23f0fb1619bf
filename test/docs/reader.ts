import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { TestProject, tempProject } from "#testing";
import { copyMessyProject } from "../../examples/copy-messy-project.mjs";
import { ROOT } from "./page.ts";

const APPS = { squad: "cli", "create-squad": "create-squad" };

/** Someone who follows a page at a terminal, in a copy of the example project, with Squad installed. */
export class Reader {
  private readonly home = new TestProject(dirname(tempProject({}, { git: false }).root));
  private cwd = this.home.path("larder");

  constructor() {
    copyMessyProject(this.cwd);
    mkdirSync(this.home.path("bin"));
    symlinkSync(process.execPath, this.home.path("bin/node"));
    for (const [command, app] of Object.entries(APPS)) {
      symlinkSync(join(ROOT, "apps", app, "dist/index.js"), this.home.path(`bin/${command}`));
    }
    mkdirSync(this.home.path("node_modules/@squad"), { recursive: true });
    for (const name of readdirSync(join(ROOT, "packages"))) {
      symlinkSync(join(ROOT, "packages", name), this.home.path(`node_modules/@squad/${name}`));
    }
    this.home.write(".exports", "");
  }

  save(path: string, text: string) {
    new TestProject(this.cwd).write(path, `${text}\n`);
  }

  /** The folder and the exported variables carry over to the next line, as in one shell. */
  type(line: string) {
    const script = `exec 2>&1; . ~/.exports; trap 'export -p > ~/.exports; printf %s "$PWD" > ~/.cwd' EXIT\n${line}`;
    const PATH = [this.home.path("bin"), process.env.PATH].join(delimiter);
    const env = this.home.environment({ HOME: this.home.root, PATH, TZ: "UTC" });
    const { status, stdout } = spawnSync("bash", ["--norc", "-c", script], {
      cwd: this.cwd,
      env,
      encoding: "utf8",
      timeout: 100_000,
    });
    this.cwd = readFileSync(this.home.path(".cwd"), "utf8");
    return { status, output: stdout.replaceAll(this.home.root, "/home/you") };
  }

  async runProgram(language: string, text: string) {
    this.home.write("example.mjs", language.startsWith("t") ? await withoutTypes(text) : text);
    return this.type("node ~/example.mjs");
  }
}

async function withoutTypes(source: string) {
  const { default: ts } = await import("typescript");
  return ts.transpile(source, { target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext });
}
