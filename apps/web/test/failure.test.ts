import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { failureOf } from "../src/server/failure.ts";

test("a server whose code was replaced says to start it again", async () => {
  const load = async () => createRequire(import.meta.url)("./a-part-of-the-last-version.js");
  expect((await load().catch(failureOf)).message).toContain("Start squad ui again.");
  expect(failureOf(new Error("Broken"))).toEqual({ code: "internal", message: "Broken" });
});
