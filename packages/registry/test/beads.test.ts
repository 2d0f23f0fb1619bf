import { truncateSync } from "node:fs";
import { readBeads } from "@squad/registry";
import { expect, test } from "vitest";
import { tempProject } from "#testing";

const read = (content: string | Uint8Array) =>
  readBeads(tempProject({ "issues.jsonl": content }, { git: false }).path("issues.jsonl"));
const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

test("fills in beads' defaults and keeps unknown fields", async () => {
  const bead = { id: "a", title: "A", mood: { x: [1] }, labels: null, comments: [{ id: 1, text: "hi" }] };
  expect((await read(lines(bead))).issues).toEqual([{ ...bead, status: "open", issue_type: "task", priority: 0 }]);
});

test("keeps a header and memories apart from issues", async () => {
  const others = [{ _schema: "beads/1" }, { _type: "memory", key: "k", value: "v" }];
  const file = await read(lines(...others, { _type: "issue", id: "a", title: "A" }));
  expect(file).toMatchObject({ issues: [{ id: "a" }], others });
});

test.each([
  ["2026-01-02T00:00:00Z", "2026-01-01T00:00:00Z"],
  ["2026-01-01T10:00:00-08:00", "2026-01-01T12:00:00Z"],
  ["2026-01-01T00:00:00.1234568Z", "2026-01-01T00:00:00.123456789Z"],
  ["2026-01-01T00:00:00Z", undefined],
])("of two lines with one id, %s wins over %s in either order", async (later, earlier) => {
  const pair = [
    { id: "a", title: "later", updated_at: later },
    { id: "a", title: "earlier", updated_at: earlier },
  ];
  for (const order of [pair, pair.toReversed()]) {
    expect((await read(lines(...order))).issues).toMatchObject([{ title: "later" }]);
  }
});

const clean = lines({ id: "a", title: "Größe 仕様 \u2028" }, { id: "b", title: "B" });

test.each([
  ["a BOM", `\uFEFF${clean}`],
  ["CRLF", clean.replaceAll("\n", "\r\n")],
  ["blank lines", `\n${clean.replaceAll("\n", "\n \t\n")}`],
  ["no last newline", clean.trimEnd()],
  ["UTF-16 LE", Buffer.from(`\uFEFF${clean}`, "utf16le")],
  ["UTF-16 BE", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
])("reads a file with %s", async (_, content) => {
  expect(await read(content)).toEqual(await read(clean));
});

test.each([
  ['{"id": "c", "tit', "not valid JSON"],
  ["<<<<<<< HEAD", "merge conflict"],
  ["[1]", "not a JSON object"],
  ['{"title": "C"}', '"id" is missing'],
  ['{"id": "c", "title": "C", "labels": "x"}', '"labels" is wrong: expected Array'],
  ['{"id": "c", "title": "C", "updated_at": "soon"}', '"updated_at" is wrong: it is not a time'],
  ['{"id": "c", "title": "C", "dependencies": [{}]}', '"dependencies.0.depends_on_id" is missing'],
])("names the line and the cause: %s", async (line, cause) => {
  const reading = read(`${clean}\n${line}\n`);
  await expect(reading).rejects.toMatchObject({ code: "beads-invalid", message: expect.stringContaining(cause) });
  await expect(reading).rejects.toThrow("issues.jsonl, line 4:");
});

test("refuses a line over 10 MB", async () => {
  await expect(read(lines({ id: "a", title: "é".repeat(5.1 * 1024 * 1024) }))).rejects.toThrow(/line 1: .*10 MB/);
});

test("refuses a line of any size without reading all of it", async () => {
  const file = tempProject({ "issues.jsonl": clean }, { git: false }).path("issues.jsonl");
  truncateSync(file, 600 * 1024 * 1024);
  await expect(readBeads(file)).rejects.toThrow(/line 3: .*10 MB/);
});

test("counts a CRLF as one line's end, wherever it falls in a large file", async () => {
  await expect(read(` ${"\r\n".repeat(600_000)}[1]`)).rejects.toThrow("line 600001:");
});

test("says when there is no such file", async () => {
  const missing = tempProject({}, { git: false }).path("none.jsonl");
  await expect(readBeads(missing)).rejects.toMatchObject({ code: "beads-unreadable" });
});
