import { describe, expect, test } from "vitest";
import { needs } from "../../../test/support/databases.ts";
import { KINDS, open, tempPlace } from "./team-fixtures.ts";

describe.each(KINDS)("runs in the %s store", (kind) => {
  needs(kind);

  test("are listed newest first, each with a log that is read after a cursor", async () => {
    const place = await tempPlace(kind);
    const store = await open(place);
    const events = [{ text: "😀\0'" }, "two", [3]];
    await store.write(async ({ runs }) => {
      await runs.create("pay", { branch: "squad/pay" });
      await runs.create("Pay", null);
      expect(await runs.create("pay", {})).toBeNull();
      expect(await runs.append("none", [1])).toBeNull();
      await runs.append("pay", events.slice(0, 1));
      expect((await runs.append("pay", events.slice(1))).map(({ seq }) => seq)).toEqual([2, 3]);
    });
    await store.read(async ({ runs }) => {
      expect(await runs.list()).toMatchObject([
        { name: "Pay", number: 2, cursor: 0, data: null },
        { name: "pay", number: 1, cursor: 3, data: { branch: "squad/pay" }, owner: null, ownedAt: null },
      ]);
      expect((await runs.events("pay")).map(({ data }) => data)).toEqual(events);
      expect(await runs.events("pay", 1, 1)).toMatchObject([{ seq: 2, data: "two" }]);
      expect(await runs.events("pay", 3)).toEqual([]);
    });
    expect(await (await open({ ...place, project: "other" })).read(({ runs }) => runs.list())).toEqual([]);
  });

  test("take one of several appends at the same cursor, and none from an owner that was replaced", async () => {
    const place = await tempPlace(kind);
    const stores = [await open(place), await open(place), await open(place)];
    await stores[0].write(({ runs }) => runs.create("pay", {}, "first"));
    const tries = stores.map((store, i) => store.write(({ runs }) => runs.append("pay", [i], { cursor: 0 })));
    expect((await Promise.all(tries)).filter(Boolean)).toHaveLength(1);

    await stores[1].write(async ({ runs, now }) => {
      expect(await runs.update("pay", { owner: "second" }, { owner: null })).toBeNull();
      expect(await runs.update("pay", { owner: "second" }, { owner: "first" })).toMatchObject({ ownedAt: now });
    });
    expect(await stores[0].write(({ runs }) => runs.append("pay", ["late"], { owner: "first" }))).toBeNull();
    expect(await stores[0].read(({ runs }) => runs.get("pay"))).toMatchObject({ cursor: 1, owner: "second" });
  });
});
