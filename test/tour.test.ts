import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { ROOT } from "../scripts/support/checkout.mjs";

test("the tour tidies its copy, takes that back and leaves nothing behind", () => {
  const temporary = tempProject({}, { git: false });
  const env = temporary.environment({ TMPDIR: temporary.root });
  const { status, stdout, stderr } = spawnSync(process.execPath, ["examples/tour.mjs"], {
    cwd: ROOT,
    env,
    encoding: "utf8",
  });

  expect(status, stdout + stderr).toBe(0);
  const [, plan, explanation, applied, undo] = stdout.split(/^\$ squad /m);
  expect(plan).toContain("specs/reference/login.md");
  expect(explanation).toContain("plans/scale-recipes.md: done");
  expect(applied).toContain("Archived 1 report to docs/archive/");
  expect(undo).toContain("every file is back as it was");
  expect(readdirSync(temporary.root)).toEqual([]);
});
