import { readSpec } from "@squad/hygiene";
import { describe, expect, test } from "vitest";

const savedAs = (text) => [
  text,
  text.replaceAll("\n", "\r\n"),
  `\ufeff${text}`,
  `\n\n${text}\n\n`,
  text.replaceAll("\n", "\r"),
];

describe("the title", () => {
  test.each([
    ["# Login\ntext", "Login"],
    ["# Login ##\n", "Login"],
    ["# C# client\n", "C# client"],
    ["Login\n=====\n", "Login"],
    ['+++\n# a comment\ntitle = "From TOML"\n+++\n# Heading\n', "From TOML"],
    ["---\ntitle: From the front\n---\n# Heading\n", "From the front"],
    ["---\nTitle: >\n  Folded over\n  lines\n---\n", "Folded over lines"],
    ["---\ntitle: Fix: the login\n---\n", "Fix: the login"],
    ["---\nstatus: draft\n# a comment\n---\n\n# Heading\n", "Heading"],
    ["```sh\n# install deps\n```\n\n# Real\n", "Real"],
    ["```sh\n# install deps\n```\n", null],
    ["<!--\n# Old\n-->\n## Second level\n", null],
    ["---\n\n# Between rules\n\n---\n", "Between rules"],
    ["# 認証の設計\n", "認証の設計"],
  ])("of %j is %j, however the file was saved", (text, title) => {
    for (const variant of savedAs(text)) expect(readSpec(variant).title).toBe(title);
  });
});

test("one broken line of front matter does not hide the others", () => {
  const { frontMatter, dependsOn } = readSpec("---\ntitle: [WIP: x\nKeep: true\ndepends-on:\n- a.md\n- b.md\n---\n");
  expect(frontMatter.keep).toBe("true");
  expect(dependsOn).toEqual(["a.md", "b.md"]);
});

describe("declared files", () => {
  test.each([
    ["## Files\n- src/a.ts\n- `src/b.ts:10-20` - calls `c.ts`\n- **src/d.ts** (new)\n", "src/a.ts src/b.ts src/d.ts"],
    [
      "### FILES TO CREATE/MODIFY\n1. a_test.go or b_test.go\n2. Add helper functions for setup\n",
      "a_test.go b_test.go",
    ],
    ["## Files\n- Possibly: cmd/main.go:353 (checks)\n- Possibly lib/x.go\n- None\n- N/A\n", "cmd/main.go lib/x.go"],
    [
      "### Where to Modify\n| Change | File |\n|---|---|\n| see `x.ts` | `./src/a.ts` |\n|| `b.ts`, `c.ts` |\n",
      "src/a.ts b.ts c.ts",
    ],
    ["## File Map\n| File | Action |\n|-|-|\n| `a.ts` | Modify |\n| `b.ts` | Read |\n", "a.ts"],
    ["**Files:**\n- Create: `a.ts`\n- **Modify:** `b.sh:94,100`\n- Read: `c.ts`\n\nSteps:\n- `d.ts`\n", "a.ts b.sh"],
    ["Some text.\nFiles: src/a.ts, src/b.ts\n", "src/a.ts src/b.ts"],
    [
      "## Files\n- `src/auth/**`\n- src/*.{ts,tsx}\n- docs/\n- Makefile\n- .gitignore\n",
      "src/auth/** src/*.{ts,tsx} docs/ Makefile .gitignore",
    ],
    [
      "## Files\n- src/__init__.py\n- `app/[id]/page.tsx`\n- src\\win\\a.cs\n- [x.ts](../x.ts)\n",
      "src/__init__.py app/[id]/page.tsx src/win/a.cs x.ts",
    ],
    ["## Files\n- `a.ts`\n  - imports `b.ts`\n- Server\n  - `c.ts`\n", "a.ts c.ts"],
    [
      "## File Structure Plan\n### New Files\n- `a.ts`\n### Related Files\n- `b.ts`\n### `c.ts`\n## Risks\n- `d.ts`\n",
      "a.ts c.ts",
    ],
    ["## Impact\n- Affected specs: `x/spec.md`\n- Affected code: `src/a.ts`, `src/b.ts`\n", "src/a.ts src/b.ts"],
    ["- [ ] Task\n  - **Files**:\n    - `a.ts`\n", "a.ts"],
    ["## Files\n```\nsrc/a.ts  # new\nsrc/b.ts\n```\n", "src/a.ts src/b.ts"],
    ["## Files\n```\nsrc/\n├── a.ts\n```\n", ""],
    ["## Related Files\n- `a.ts`\n## Files to Investigate\n- b.ts\n## Files not to modify\n- c.ts\n", ""],
    ["#### Scenario: Config file is missing\n- `a.ts`\n", ""],
    ["```md\n## Files\n- a.ts\n```\n", ""],
  ])("of %j", (text, files) => {
    for (const variant of savedAs(text)) expect(readSpec(variant).files.join(" ")).toBe(files);
  });
});

test("links are found in every form, and never in code", () => {
  const text = [
    "---\nnote: [no](front.md)\n---",
    "[a](a.md#goals) ![b](<b c.png>) [d](d%20e.md 'title') [f][ref] [g](g\\(1\\).md)",
    "`[no](code.md)` [no](https://example.com/x.md) [no](#anchor) <mailto:a@example.com> <a href='h.md'>h</a>",
    "\n```\n[no](fence.md)\n```\n\n[ref]: ../f.md\n[^1]: footnote\n\n<!-- <a href='no.md'> -->",
  ].join("\n");
  for (const variant of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
    expect(
      readSpec(variant).links.map(({ target, line, start, end }) => [target, line, variant.slice(start, end)]),
    ).toEqual([
      ["a.md", 4, "a.md"],
      ["b c.png", 4, "b c.png"],
      ["d e.md", 4, "d%20e.md"],
      ["g(1).md", 4, "g\\(1\\).md"],
      ["h.md", 5, "h.md"],
      ["../f.md", 11, "../f.md"],
    ]);
  }
});

test("boxes are ticked, open or optional", () => {
  const text =
    "- [x] a\n- [X] b\n  1. [ ] c\n- [ ]* d\n* [-] e\n- [ ] **f** (optional)\n- [P] legend\n- [x](link.md)\n```\n- [ ] code\n```\n";
  for (const variant of savedAs(text)) {
    const boxes = readSpec(variant).boxes.map(({ ticked, optional }) =>
      ticked ? "ticked" : optional ? "optional" : "open",
    );
    expect(boxes).toEqual(["ticked", "ticked", "open", "optional", "open", "optional"]);
  }
});

test.each([
  "[app/[id]/page](a.md)",
  "[Task [P] list](a.md)",
  "[![badge][ref]](a.md)",
  "**[bold](a.md)** [open",
  "Text[^1]\n\n[^1]: [source](a.md)",
  "[line](./a.md:12-14)",
])("the link in %j is found", (text) => {
  expect(readSpec(text).links.map(({ target }) => target.replace("./", ""))).toEqual(["a.md"]);
});

test.each(["last updated: May", "タイトル: 検索", "$schema: a.json", "# note\n\nog.title: A"])(
  "front matter may open with %j",
  (line) => {
    expect(readSpec(`---\n${line}\nkeep: true\n---\n`).frontMatter.keep).toBe("true");
  },
);

test("a paragraph of thousands of links loses none", () => {
  for (const between of [" ", "\n"]) expect(readSpec(`[\`a\`](a.md)${between}`.repeat(3000)).links).toHaveLength(3000);
});

test.each([">", "- ", "![", "[a]", "*a_ ", " "])("%j without end hides nothing after it", (mark) => {
  expect(readSpec(`${mark.repeat(50_000)}x\n\n[a](a.md)`).links).toMatchObject([{ target: "a.md", line: 3 }]);
});
