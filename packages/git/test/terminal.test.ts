import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { findRepository, openBranches, type Repository, readHistory, Worktree } from "@squad/git";
import { GitRemote, openSigner } from "@squad/git/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempProject } from "#testing";

const GROUP = "ps -o pgid= -p";

/** This process outlives Ctrl-C, as a run does. The program `asker` notes its process group, and fails. */
async function setUp() {
  const carryOn = () => {};
  process.on("SIGINT", carryOn);
  onTestFinished(() => void process.off("SIGINT", carryOn));
  const project = tempProject({ a: "a", ".gitattributes": "a filter=asking\n" });
  project.commit();
  const install = (name: string, script: string) => {
    project.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(project.path(`../bin/${name}`), 0o755);
  };
  install("asker", `${GROUP} $$ > '${project.path("../group")}'; exit 1`);
  vi.stubEnv("PATH", `${project.path("../bin")}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const repository = (await findRepository(project.root)) as Repository;
  const branches = await openBranches(repository);
  const head = project.git("rev-parse", "HEAD").trim();
  const ownGroup = execFileSync("sh", ["-c", `${GROUP} $$`], { encoding: "utf8" });
  /** Only a member of the terminal's job can ask there. */
  const couldAsk = () => project.read("../group") === ownGroup;
  async function checkOut() {
    const worktree = new Worktree(branches, project.path("../tree"));
    await worktree.add({ commit: head });
    await worktree.checkOut();
  }
  return { project, repository, branches, head, install, couldAsk, checkOut };
}

describe.skipIf(process.platform === "win32")("in a program that outlives Ctrl-C", () => {
  test("ssh can ask at the terminal", async () => {
    const { project, repository, head, couldAsk } = await setUp();
    project.git("remote", "add", "origin", "ssh://127.0.0.1/none");
    vi.stubEnv("GIT_SSH_COMMAND", "asker");
    const remote = (await GitRemote.open(repository, "origin")) as GitRemote;
    const ref = "refs/heads/main";
    for (const transfer of [
      () => remote.list(ref),
      () => remote.fetch([ref]),
      () => remote.push([{ ref, commit: head }]),
    ]) {
      await expect(transfer()).rejects.toThrow();
      expect(couldAsk()).toBe(true);
      project.remove("../group");
    }
  });

  test("so can the program that signs", async () => {
    const { project, branches, head, couldAsk } = await setUp();
    project.git("config", "commit.gpgSign", "true");
    project.git("config", "gpg.program", "asker");
    await expect((await openSigner(branches)).commit(`${head}^{tree}`, [], "Signed")).rejects.toThrow();
    expect(couldAsk()).toBe(true);
  });

  test.each([
    ["filter.asking.clean", "cat", true],
    ["lfs.repositoryformatversion", "0", true],
    ["remote.origin.promisor", "true", true],
    ["remote.origin.url", "filter", false],
  ])("a checkout with %s = %s keeps the terminal: %s", async (key, value, keeps) => {
    const { project, couldAsk, checkOut } = await setUp();
    project.write("../settings", '[filter "asking"]\nsmudge = asker\n');
    project.git("config", "include.path", project.path("../settings"));
    project.git("config", key, value);
    await checkOut();
    expect(couldAsk()).toBe(keeps);
  });

  test("Ctrl-C ends a reading of the history for good", async () => {
    const { project, repository, head, install, couldAsk } = await setUp();
    const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const first = `mkdir '${project.path("../sent")}'`;
    install("git", `case "$*" in *" log "*) asker; ${first} && kill -INT $$; esac; exec '${git}' "$@"`);
    await expect(readHistory(repository, head, [])).rejects.toThrow("it ended with SIGINT.");
    expect(couldAsk()).toBe(true);
  });
});
