import { beforeAll, expect, test } from "vitest";
import { PUBLIC_LIBRARIES } from "../workspace/packages.ts";
import { readPublicApis } from "./public-api.ts";

let apis: ReturnType<typeof readPublicApis>;
beforeAll(() => {
  apis = readPublicApis();
});

test.each(PUBLIC_LIBRARIES)("the public API of $name is as recorded", async (library) => {
  await expect(apis.describe(library)).toMatchFileSnapshot(`snapshots/api/${library.name}.txt`);
});

test("every type in a public signature is exported by a public library", () => {
  expect([...new Set(PUBLIC_LIBRARIES.flatMap((library) => apis.unexported(library, PUBLIC_LIBRARIES)))]).toEqual([]);
});

test("@squad/hygiene exports every type in its signatures itself", () => {
  const hygiene = PUBLIC_LIBRARIES.find(({ name }) => name === "hygiene");
  expect(apis.unexported(hygiene, [hygiene])).toEqual([]);
});

test("no two types share a name, but those that did in 0.1.0", () => {
  expect(apis.sharedNames()).toEqual(["ArchivePlan", "TeamEvent", "TeamOptions"]);
});
