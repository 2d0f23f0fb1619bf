import { chmodSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { spec, tempProject } from "#testing";

const STAMP = /^<!doctype html>\n<!-- squad-report /;

test("writes where the user stands, and replaces only an empty file or an untouched report", () => {
  const project = tempProject({ "specs/a.md": spec("a"), "empty.html": "" });
  expect(project.json(["report", "--html", "out/r.html"], { cwd: "specs" })).toEqual({
    file: "specs/out/r.html",
    specs: 1,
    team: false,
    opened: false,
    operation: null,
  });
  const page = project.read("specs/out/r.html");
  expect(page).not.toContain(project.root);
  project.writeAll({ "crlf.html": page.replaceAll("\n", "\r\n"), "edited.html": `${page}<p>My notes</p>` });
  for (const name of ["empty.html", "crlf.html"]) {
    expect(project.json(["report", "--html", name]).operation).toBeNull();
    expect(project.read(name)).toMatch(STAMP);
  }
  expect(project.run(["report", "--html", "edited.html"], { status: 2 }).stderr).toContain("--force");
  expect(project.read("edited.html")).toContain("My notes");
});

test("with no folder of specs, it shows the folders that hold plans, and refuses only if there are none", () => {
  const project = tempProject({ "README.md": "# Shop\n", "docs/usage.md": spec("usage") });
  expect(project.run(["report", "--html", "r.html"], { status: 2 }).stderr).toContain("No folder of specs");
  project.writeAll({
    "work/plans/login.md": "# Login\n\n**Status:** Done\n\n- [x] Build it\n",
    "work/plans/later/search.md": "# Search\n\n**Status:** In progress\n\n- [ ] Build it\n",
  });
  expect(project.json(["report", "--html", "r.html"]).specs).toBe(2);
});

test("--force keeps the file in the trash, also through a symlink", () => {
  const project = tempProject({ "specs/a.md": spec("a"), "notes.html": "Mine" });
  symlinkSync("notes.html", project.path("link.html"));
  const before = project.snapshot();
  expect(project.run(["report", "--html", "link.html", "--force"]).stdout).toContain("squad undo ");
  expect(project.read("notes.html")).toMatch(STAMP);
  project.run(["undo"]);
  expect(project.snapshot()).toEqual(before);
});

test.each([
  ["../outside.html", /keeps only the project's files/],
  ["specs", /needs a file, not a folder/],
  ["new/", /needs a file, not a folder/],
  ["dangling.html", /not a regular file/],
  ["specs/a.md/r.html", /specs\/a.md\/r.html cannot be written/],
])("refuses %s even with --force", (name, message) => {
  const project = tempProject({ "specs/a.md": spec("a"), "../outside.html": "Mine" });
  symlinkSync("nowhere", project.path("dangling.html"));
  const before = project.snapshot("..");
  expect(project.run(["report", "--html", name, "--force"], { status: 2 }).stderr).toMatch(message);
  expect(project.snapshot("..")).toEqual(before);
});

test("a committed report protects no spec from a cleanup", () => {
  const project = tempProject({ "specs/old.md": spec("old") }, { daysOld: 200 });
  project.run(["report", "--html", "report.html"]);
  project.commit();
  expect(project.json(["spec", "cleanup", "--older-than", "90d"]).remove).toMatchObject([{ path: "specs/old.md" }]);
});

test("--open hands the page's address to the desktop, and only warns if that fails", async () => {
  const project = tempProject({ "specs/a.md": spec("a") });
  const env = { PATH: `${project.path("bin")}:${process.env.PATH}` };
  const openWith = (script: string) => {
    for (const name of ["bin/xdg-open", "bin/open"]) {
      project.write(name, `#!/bin/sh\n${script}\n`);
      chmodSync(project.path(name), 0o755);
    }
    return project.run(["report", "--html", "a b;#.html", "--open"], { env });
  };
  expect(openWith('printf %s "$@" > opened').stdout).toContain("Opened file://");
  // The command does not wait long for an opener.
  await vi.waitFor(() => expect(project.read("opened")).toBe(pathToFileURL(project.path("a b;#.html")).href), 30_000);
  const { stdout, stderr } = openWith("exit 3");
  expect(stderr).toContain("The page was not opened");
  expect(stdout).toContain("To see it, open file://");
});
