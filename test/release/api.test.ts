import { beforeAll, expect, test } from "vitest";
import { PUBLIC_LIBRARIES } from "../workspace/packages.ts";
import { readPublicApis } from "./public-api.ts";

let apiOf: ReturnType<typeof readPublicApis>;
beforeAll(() => {
  apiOf = readPublicApis();
});

test.each(PUBLIC_LIBRARIES)("the public API of $name is as recorded", async (library) => {
  await expect(apiOf(library)).toMatchFileSnapshot(`snapshots/api/${library.name}.txt`);
});
