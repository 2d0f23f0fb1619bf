import { cpSync, existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { spec, TestProject, tempProject } from "#testing";
import { manifest, ROOT } from "../../scripts/support/checkout.mjs";
import { needs, SERVERS, tempDatabase } from "../support/databases.ts";
import { call, scripted, startModel } from "../support/model.ts";
import { emptyFolder, run, scopeRequestsOfNpm, tarball } from "./npm.ts";

describe.each([
  { source: "tarballs", packages: async () => [tarball("cli"), tarball("create-squad")] },
  { source: "git", packages: async () => [`git+${pathToFileURL(await commitWorkingTree())}`] },
])("installed globally from $source", ({ source, packages }) => {
  const prefix = emptyFolder(`from ${source}`);
  let scopeRequests: string[];

  beforeAll(async () => {
    scopeRequests = await scopeRequestsOfNpm(
      ["install", "--global", "--allow-git=all", "--prefix", prefix, ...(await packages())],
      prefix,
    );
  });

  function type(project: TestProject, command: string, ...args: string[]) {
    const env = project.environment({ COPILOT_OFFLINE: "true" });
    return run(join(prefix, "bin", command), args, { cwd: project.root, env });
  }

  test("nothing is asked of the @squad scope", () => {
    expect(scopeRequests).toEqual([]);
  });

  test.each(["squad", "create-squad"])("%s gives its version", async (command) => {
    expect(await type(tempProject(), command, "--version")).toBe(`${manifest.version}\n`);
  });

  test("create-squad sets up a team, whose TypeScript config squad loads", async () => {
    const project = tempProject();
    await type(project, "create-squad", "--yes", "--format", "ts");
    expect(project.has(".squad/squad.config.ts")).toBe(true);
    expect(await type(project, "squad", "config", "show")).toContain("reviewer");
  });

  test("squad removes a copied spec, and brings it back", async () => {
    const project = tempProject({ "specs/active/login.md": spec("login"), "specs/reference/login.md": spec("login") });
    const before = project.snapshot();
    expect(await type(project, "squad", "spec")).toContain("squad spec duplicates");
    await type(project, "squad", "spec", "duplicates", "--fix", "--apply");
    expect(project.has("specs/reference/login.md")).toBe(false);
    expect(project.has(".squad/.state/specs.db")).toBe(true);
    await type(project, "squad", "undo");
    expect(project.snapshot()).toEqual(before);
  });

  describe.each(SERVERS)("with a %s server", (kind) => {
    needs(kind);

    test("squad moves the tasks there", async () => {
      const project = tempProject();
      await type(project, "squad", "task", "add", "Login");
      const moved = await type(project, "squad", "store", "move", await tempDatabase(kind), "--apply");
      expect(moved).toContain("Moved 1 task");
    });
  });

  test("the code of every command loads, with only what was installed", async () => {
    const dist = dirname(realpathSync(join(prefix, "bin/squad")));
    const chunks = readdirSync(dist).filter((file) => file.endsWith(".js") && file !== "index.js");
    const imports = [...chunks.map((file) => `./${file}`), ...Object.keys(manifest.dependencies)];
    // Some chunks share code with the entry, which runs the command when it is loaded.
    const program = `process.argv = ["node", "squad", "--version"];
      for (const name of ${JSON.stringify(imports)}) await import(name); console.log("loaded")`;
    expect(await run(process.execPath, ["--input-type=module", "-e", program], { cwd: dist })).toMatch(
      /^[\d.]+\nloaded\n$/,
    );
  });

  test("squad start has an agent write a file, on the real runtime", async () => {
    const model = await startModel(scripted({ dev: [call("create", { path: "hello.txt", file_text: "hi\n" })] }));
    onTestFinished(model.close);
    const config = {
      name: "installed",
      agents: { dev: { model: "dev", tools: ["*"] } },
      provider: { type: "openai", baseUrl: model.url },
    };
    const project = tempProject({
      ".squad/squad.config.json": JSON.stringify(config),
      ".squad/agents/dev/charter.md": "# dev\n",
    });
    expect(await type(project, "squad", "start", "--agent", "dev", "-p", "Say hello")).toContain("dev is done");
    expect(project.read("hello.txt")).toBe("hi\n");
  });
});

/** A repository of the checkout as it is now, so that changes are tested before they are committed. */
async function commitWorkingTree() {
  const copy = new TestProject(emptyFolder("repository"));
  const list = ["-c", `safe.directory=${ROOT}`, "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  for (const path of (await run("git", list, { cwd: ROOT })).match(/[^\0]+/g))
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), copy.path(path));
  copy.git("init", "-q", "-b", "main");
  copy.commit();
  return copy.root;
}
