import { describe, expect, test } from "vitest";
import { ROOT } from "../../scripts/support/checkout.mjs";
import { PACKAGES } from "../workspace/packages.ts";
import { run, tarball } from "./npm.ts";

describe.each(PACKAGES.filter(({ manifest }) => !manifest.private))("the tarball of $name", ({ name, isApp }) => {
  const check = (tool: string, ...flags: string[]) =>
    run(`${ROOT}/node_modules/.bin/${tool}`, [tarball(name), ...flags], { cwd: ROOT });

  test("passes publint", async () => {
    expect(await check("publint", "--strict", "--level=warning")).toContain("All good");
  });

  // An app has no entry to import, and so no types.
  test("passes attw", async () => {
    const { analysis } = JSON.parse(
      await check("attw", "--profile=esm-only", "--no-definitely-typed", "--format=json"),
    );
    expect(analysis.types).toEqual(isApp ? false : { kind: "included" });
  });
});
