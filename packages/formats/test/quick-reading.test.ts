import fc from "fast-check";
import { expect, test } from "vitest";
import { readBoxes } from "../src/markdown/boxes.ts";
import { readDeclaredFiles } from "../src/markdown/declared-files.ts";
import { findAddresses, linksAt, readLinks } from "../src/markdown/links.ts";
import { Markdown } from "../src/markdown/markdown.ts";
import { readOutline } from "../src/markdown/outline.ts";
import { readSpec } from "../src/markdown/read-spec.ts";

const LEADS = [
  "",
  "",
  "",
  " ",
  "  ",
  "    ",
  "\t",
  "- ",
  "1. ",
  "> ",
  "  - ",
  "## ",
  "**",
  "- ",
  "   * ",
  "# ",
  "### ",
];
const WORDS = [
  ...["plain words", "plain words", "[x] done", "[ ] open", "-[ ] tight", "[a](b.md)", "[r]: c.md", "[a](#b)", "`"],
  ...["```", "~~~", "<!--", "-->", "<pre>", "</pre>", "<?", "?>", '<a href="d.md">', "| a | b |", "|---|---|", "---"],
  ...["Files", "Files:", "New files (see below) to modify:**", "(the file) Files", "a file", "Where to change"],
  ...["Affected paths", "`src/a.ts`", "src/b.ts", "Test(s) files"],
  ...["<div>", "List<T>", "<img SRC=e.png>", "<script>", "</script>", "Files / tests, all:", "Files_: x", "file.go"],
  ...[
    "Files",
    "Files:",
    "`src/c.ts`",
    "[x] done",
    "[\u00a0] x",
    "<!DOCTYPE",
    "]]>",
    "<![CDATA[",
    "===",
    "AFFECTED code",
    "-",
  ],
];
const line = fc.tuple(
  fc.constantFrom(...LEADS),
  fc.constantFrom(...WORDS),
  fc.constantFrom("\n", "\n\n", "\n\n", "\n \n"),
);
const text = fc
  .tuple(fc.array(line, { maxLength: 14, size: "max" }), fc.constantFrom("\n", "\n", "\r\n"))
  .map(([lines, newline]) => `.\n\n${lines.flat().join("")}`.replaceAll("\n", newline));

test("skipping plain passages gives what a parse of the whole text gives", () => {
  const property = fc.property(text, (written) => {
    const whole = new Markdown(written, 0);
    const everywhere = Array.from(written, (_, at) => at);
    const { links, boxes, files } = readSpec(written);
    expect({ links, boxes, files }).toEqual({
      links: linksAt(whole, findAddresses(whole, everywhere)),
      boxes: readBoxes(whole, everywhere),
      files: readDeclaredFiles(whole),
    });
    expect(readLinks(written)).toEqual(links);
    expect(readOutline(written).links).toHaveLength(links.length);
  });
  fc.assert(property, { seed: 14, numRuns: Number(process.env.RUNS ?? 2000) });
});

test("a section of files ends at the next heading, whatever is kept after it", () => {
  const written = "## Files\n\nSee below.\n\n- `a.ts`\n\n## Notes\n\nWords.\n\n- [ ] `b.ts` [c](c.md)\n";
  expect(readSpec(written).files).toEqual(["a.ts"]);
  expect(readSpec(written.replace("See below.", "```sh\n\n# Build\n\nmake all\n```")).files).toEqual(["a.ts"]);
});

test("each of many labels gives its files", () => {
  const files = Array.from({ length: 80 }, (_, index) => `src/f${index}.ts`);
  expect(readSpec(files.map((file) => `**Files:**\n\n- \`${file}\`\n\nWords.\n\n`).join("")).files).toEqual(files);
});

test.each([
  ["a fence", "```\n\n- [ ] a\n\n```\n\n- [x] b\n"],
  ["a comment", "<!--\n\n- [ ] a\n\n-->\n\n- [x] b\n"],
  ["a block of HTML", "<details>\n- [ ] a\n\n- [x] b\n"],
  ["front matter", "---\nsteps:\n- [ ] a\n---\n- [x] b\n"],
])("a bullet at the margin is no box in %s", (_, written) => {
  expect(readSpec(written).boxes.map((box) => box.text)).toEqual(["b"]);
});

test.each(["Status", "STATUS", "Estado", "Statut", "状态", "狀態", "ステータス", "상태", "Статус"])(
  "%s labels a status, before a colon, in a table and as a heading",
  (word) => {
    for (const written of [`**${word}:** Done`, `| ${word} | Done |`, `## Current ${word}\n\nDone`])
      expect(readOutline(`# A\n\n${written}\n`).status).toEqual(["Done", 3]);
  },
);

test.each(["\n", "\r\n", "\r"])("criteria are counted with the line ending %j", (newline) => {
  const written = "- [x] a\n- [ ] b\n\n## Acceptance criteria\n\n- [ ] It works\n\n## Next\n\n- [ ] c\n";
  expect(readOutline(written.replaceAll("\n", newline)).criteria).toBe(1);
});
