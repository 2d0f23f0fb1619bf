import { readOutline } from "@squad/formats/internal";
import { expect, test } from "vitest";
import { prose, tempProject } from "#testing";
import { ParseQueue } from "../src/outlines/parse-queue.ts";
import { ParsingThread } from "../src/outlines/parsing-thread.ts";
import { specsOf } from "./support.ts";

const text = (seed: number) => `# Größe ${seed}\n\n**Status:** Done\n\n[a](a${seed}.md#x)\n\n- [x] ${prose(1, 2000)}\n`;

test("another thread reads an outline as this one does, in any encoding", async () => {
  const thread = new ParsingThread({ brief: false });
  const outlines = await thread.parse([Buffer.from(text(1)), Buffer.from(`\ufeff${text(2)}`, "utf16le")]);
  thread.stop();
  expect(outlines.map((each) => JSON.parse(each))).toEqual([1, 2].map((seed) => readOutline(text(seed))));
});

test.each([0, 1, 2])("with %i cores free, each text gets its own outline", async (cores) => {
  const queue = new ParseQueue({ brief: true }, () => cores);
  const texts = Array.from({ length: 900 }, (_, seed) => Buffer.from(text(seed)));
  for (const [seed, bytes] of texts.entries()) queue.add(`${seed}`, bytes, () => bytes);
  expect(queue.hasThreads).toBe(cores > 0);
  const outlines = await queue.finish({} as never).finally(() => queue.stop());
  const linkOf = (seed: number) => JSON.parse(outlines.get(`${seed}`)).links[0][0];
  expect([...texts.keys()].filter((seed) => linkOf(seed) !== `a${seed}.md`)).toEqual([]);
});

test("the brief outlines that a check stores do not weaken a later verdict", async () => {
  const project = tempProject({
    "specs/FIX_SUMMARY.md": "# Fix summary\n\n## Root cause\n## Changes made\n## Test results\n",
  });
  const [checked, fresh] = [await specsOf(project), await specsOf(project)];
  await checked.check();
  const { specs } = await checked.assess();
  expect(specs[0].evidence.map(({ signal }) => signal)).toContain("wording");
  expect(specs).toEqual((await fresh.assess()).specs);
});
