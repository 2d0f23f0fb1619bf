import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { skipsTmux, tmuxOf } from "../../../test/support/tmux.ts";

const done = (name: string) => `---\nstatus: done\n---\n# ${name}\n`;

function messy(more = {}) {
  const project = tempProject({
    "specs/a.md": done("A"),
    "specs/b.md": done("B"),
    "FIX_COMPLETE.md": "# Fixed\n",
    ...more,
  });
  project.commit(30);
  return project;
}

test("it shows a plan, carries that plan out, and one undo takes it back", () => {
  const project = messy({ ".squad/squad.config.json": '{ "specs": { "archive": "attic" } }' });
  const before = project.snapshot();
  const { stdout } = project.run(["tidy"]);
  expect(stdout).toContain("3 files and bundles: 2 done, 1 report");
  expect(stdout).toContain("Would archive 1 report to attic/:");
  expect(project.snapshot()).toEqual(before);
  project.run(/squad (tidy --apply .*)/.exec(stdout)[1].split(" "));
  expect(["attic/FIX_COMPLETE.md", "specs/archive/a.md"].every((path) => project.has(path))).toBe(true);
  project.run(["undo"]);
  expect(project.snapshot()).toEqual(before);
});

test("a long plan fits a screen, unless all is asked for", () => {
  const project = messy(Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`specs/s${i}.md`, done(`S${i}`)])));
  expect(project.run(["tidy"]).stdout.split("\n").length).toBeLessThan(25);
  expect(project.run(["tidy", "--all"]).stdout).toContain("specs/s39.md");
});

test("it explains one file from where the user stands, and refuses what it cannot do", () => {
  const project = messy({ "run.sh": "cat specs/b.md\n" });
  const { stdout } = project.run(["tidy", "--explain", "b.md"], { cwd: "specs" });
  expect(stdout).toMatch(/^specs\/b.md: done\n +status +Its status is "done"/);
  expect(stdout).toContain("It stays. run.sh names it.");
  expect(project.run(["tidy", "--explain", "c.md"], { status: 2 }).stderr).toContain("c.md does not exist");
  expect(project.run(["tidy", "--interactive"], { status: 2 }).stderr).toContain("needs a terminal");
  expect(project.run(["tidy", "--include", "live"], { status: 2 }).stderr).toContain("abandoned");
});

test.skipIf(skipsTmux)("in a terminal, an unticked row stays and the rest goes", async () => {
  const project = messy();
  const tmux = tmuxOf(project);
  const program = fileURLToPath(new URL("../dist/index.js", import.meta.url));
  tmux("new-session", "-d", "-x", "120", "-y", "40", `'${process.execPath}' '${program}' tidy -i; read _`);
  onTestFinished(() => void tmux("kill-server"));
  const sees = (text: string) => expect.poll(() => tmux("capture-pane", "-p"), { timeout: 30_000 }).toContain(text);
  await sees("archive specs/b.md");
  tmux("send-keys", "Down", "Space", "Enter");
  await sees("To take it back");
  expect(["FIX_COMPLETE.md", "specs/a.md", "specs/b.md"].filter((path) => project.has(path))).toEqual(["specs/a.md"]);
});
