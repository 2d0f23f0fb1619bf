import fc from "fast-check";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { readPatch } from "../src/page/live/task/read-patch.ts";
import { timeScale } from "../src/page/report/team/time-scale.ts";
import { layOut, wavesOf } from "../src/page/runs/graph-layout.ts";
import { labelsFor } from "../src/page/runs/labels.ts";

test("the graph has every task once, within its room, below all that it waits for", () => {
  const plans = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 60, size: "max" })
    .map((all) =>
      all.map((waits, n) => ({ id: `t${n}`, dependsOn: n ? waits.map((other) => `t${other % n}`) : ["gone"] })),
    );
  const property = fc.property(plans, fc.integer({ min: 150, max: 1400 }), (tasks, room) => {
    const { nodes, nodeWidth } = layOut(wavesOf(tasks.toReversed()), room);
    const tops = new Map(nodes.map(({ id, y }) => [id, y]));
    expect(new Set(nodes.map(({ x, y }) => `${x} ${y}`)).size).toBe(tasks.length);
    for (const { x, y, dependsOn } of nodes) {
      expect(x + nodeWidth).toBeLessThanOrEqual(room);
      for (const id of dependsOn) expect(tops.get(id) ?? -1).toBeLessThan(y);
    }
  });
  fc.assert(property, { seed: 1 });
});

test("the graph is cut at 2,000 tasks, and keeps tasks that wait in a circle", () => {
  const tasks = Array.from({ length: 2100 }, (_, n) => ({ id: `t${n}`, dependsOn: [] }));
  expect(layOut([tasks], 1000).nodesLeftOut).toBe(100);
  const circle = [
    { id: "a", dependsOn: ["b"] },
    { id: "b", dependsOn: ["a"] },
  ];
  expect(wavesOf(circle)).toEqual([circle]);
});

test("a long pause leaves the timeline's bars their width", () => {
  const night = 8 * 3_600_000;
  const { place, pauses } = timeScale([
    { from: night, to: night + 60_000 },
    { from: 0, to: 60_000 },
    { from: 10_000, to: 20_000 },
  ]);
  expect(pauses).toEqual([{ from: 60_000, to: night }]);
  expect([0, 60_000, night, night + 60_000].map((time) => place(time).toFixed(2))).toEqual([
    "0.00",
    "0.48",
    "0.52",
    "1.00",
  ]);
});

test("ids are as short in a reason as elsewhere", () => {
  const ids = ["specs/001-pay/tasks.md#T001", "specs/001-pay/tasks.md#T002"];
  expect(labelsFor(ids).within(`It waits for ${ids.join(", ")}.`)).toBe("It waits for T001, T002.");
  expect(labelsFor([...ids, "specs/002-ship/tasks.md#T001"]).within(ids[0])).toBe("001-pay/T001");
});

test("a patch is read with each kind of change that git prints", () => {
  const files = tempProject({ "edited é.txt": "a\n-- b\nc\n", gone: "x\n", "old name": "same\ntext\n", image: "\0a" });
  files.commit();
  files.writeAll({ "edited é.txt": "a\n++ B\nc", image: "\0b", empty: "" });
  files.remove("gone");
  files.git("mv", "old name", "new name");
  files.git("add", "-A");
  const read = readPatch(files.git("diff", "--cached"));
  expect(read.map(({ path, remark }) => [path, remark])).toEqual([
    ["edited é.txt", null],
    ["empty", "new"],
    ["gone", "deleted"],
    ["image", "binary"],
    ["new name", "moved from old name"],
  ]);
  expect(read[0].lines.map(({ kind, number, text }) => `${kind} ${number} ${text}`)).toEqual([
    "same 1 a",
    "removed 2 -- b",
    "removed 3 c",
    "added 2 ++ B",
    "added 3 c",
  ]);
  expect(readPatch("")).toEqual([]);
});

test("a file whose lines do not add up is shown as it is, and spoils no other", () => {
  const part = (name: string, lines: number) =>
    `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -0,0 +1,${lines} @@\n+[masked]\n`;
  const read = readPatch(part("key.pem", 5) + part("fine", 1));
  expect(read.map(({ path, remark, lines }) => [path, remark, lines.at(-1).text])).toEqual([
    ["key.pem", "shown as git printed it", "+[masked]"],
    ["fine", null, "[masked]"],
  ]);
  const whole = part("a", 1) + part("b", 1);
  const damaged = fc.property(fc.nat(whole.length), fc.nat(20), fc.string(), (at, length, text) => {
    expect(readPatch(`${whole.slice(0, at)}${text}${whole.slice(at + length)}\n${part("c", 1)}`).at(-1).path).toBe("c");
  });
  fc.assert(damaged, { seed: 1 });
});
