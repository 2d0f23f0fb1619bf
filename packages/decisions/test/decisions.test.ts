import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tempProject } from "#testing";
import { readEntries, renderEntry } from "../src/entries.ts";
import { openDecisionLog } from "../src/index.ts";

const ACTIVE = ".squad/decisions/active.md";
const INBOX = ".squad/decisions/inbox";
const OLD = `# Decisions

Read these first.

## Active

### 2025-02-10: Use tabs
**By:** Ada

## Why
They are wider.

\`\`\`md
### 2020-01-01: Only an example
\`\`\`

## Café hours
**Date:** 2025-11-03
**Author:** Grace

### Details
Nine to five.

## No date
Stays.
`;
const SAVED = {
  plain: (text) => Buffer.from(text),
  "BOM and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

function open(files = {}) {
  const project = tempProject(files, { git: false });
  return {
    project,
    log: openDecisionLog({ root: project.root, stateFolder: project.path(".squad/.state"), scrub: true }),
  };
}

describe.each(Object.entries(SAVED))("a log saved as %s", (_, save) => {
  test("is read, and added to in its own encoding", async () => {
    const { project, log } = open({ [ACTIVE]: save(OLD) });
    expect(log.list().map(({ title, date, author }) => [title, date, author])).toEqual([
      ["Use tabs", "2025-02-10", "Ada"],
      ["Café hours", "2025-11-03", "Grace"],
      ["No date", null, null],
    ]);
    const { decision } = await log.add({ title: "Über\nalles", body: "Why.", author: "dev" });
    expect(readFileSync(project.path(ACTIVE))).toEqual(save(`${OLD}\n${renderEntry(decision)}`));
    expect(log.list().at(-1)).toEqual({ ...decision, title: "Über alles" });
  });

  test("is archived by quarter, the log last, with every line kept", () => {
    const { log } = open({ [ACTIVE]: save(OLD), ".squad/decisions/archive/2025-Q4.md": "Earlier" });
    const { writes } = log.planArchive({ before: new Date("2026-01-01") });
    const [tabs, hours, undated] = ["### 2025-02-10", "## Café", "## No date"].map((start) => OLD.indexOf(start));
    expect(writes.map(({ path, content }) => [path, content])).toEqual([
      [".squad/decisions/archive/2025-Q1.md", save(`# Decisions of 2025-Q1\n\n${OLD.slice(tabs, hours - 1)}`)],
      [".squad/decisions/archive/2025-Q4.md", Buffer.from(`Earlier\n\n${OLD.slice(hours, undated - 1)}`)],
      [ACTIVE, save(OLD.slice(0, tabs) + OLD.slice(undated))],
    ]);
  });
});

test.each([
  [["## Why", "### Speed", "### Cost"], []],
  [["## Design", "### Step one", "## Risks", "## Summary", "#"], []],
  [["## Design", "## Summary", "## Governance"], ["Governance"]],
  [
    ["## Governance", "### 2025-03-01: Later", "## Why"],
    ["Governance", "Later"],
  ],
  [["## Why", "### Signed\n**By:** Ada"], ["Signed"]],
  [["### Sibling", "## Why"], ["Sibling"]],
  [["# Pasted note", "## Why"], ["Pasted note"]],
])("after a dated entry, the headings %j begin these others: %j", (headings, others) => {
  const text = ["### 2025-02-10: First", ...headings].map((heading) => `${heading}\nText.\n`).join("\n");
  expect(readEntries(text).map(({ title }) => title)).toEqual(["First", ...others]);
});

test("notes that differ only in their files' names each land, and one that would be garbled waits", async () => {
  const { project, log } = open({ [`${INBOX}/use-postgres.md`]: "Approved." });
  await log.mergeInbox();
  project.writeAll({ [`${INBOX}/drop-node-18.md`]: "Approved.", [`${INBOX}/old.md`]: Buffer.from("# Café", "latin1") });
  expect((await log.mergeInbox()).skipped).toEqual([{ file: `${INBOX}/old.md`, reason: "it is not saved as UTF-8" }]);
  expect(log.list().map(({ title }) => title)).toEqual(["use postgres", "drop node 18"]);
});

test("archiving refuses an unknown id, and a log that it could not copy exactly", () => {
  const { log } = open({ [ACTIVE]: Buffer.from(OLD, "latin1") });
  expect(() => log.planArchive({ ids: ["nope"] })).toThrow("No active decision has the id nope");
  expect(() => log.planArchive({ before: new Date() })).toThrow("Save it as UTF-8");
});

test("whatever a body holds, each entry is read back as one", () => {
  const line = fc.constantFrom(
    "# 2025-01-01: Title",
    "### Part",
    "```",
    "text",
    "",
    "<!--",
    "**By:** x <!-- decision 0123456789 -->",
  );
  const property = fc.property(fc.array(fc.array(line, { maxLength: 6 }), { maxLength: 4 }), (bodies) => {
    const ids = bodies.map((_, index) => `${index}`.repeat(10));
    const text = bodies.map((body, index) =>
      renderEntry({ id: ids[index], title: "T", author: "a", date: "2026-01-01", body: body.join("\n") }),
    );
    expect(readEntries(text.join("\n")).map(({ id }) => id)).toEqual(ids);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a decision needs a title, is masked, and is added once", async () => {
  const { project, log } = open();
  await expect(log.add({ title: " ", author: "a" })).rejects.toMatchObject({ code: "bad-decision" });
  const results = await Promise.all([1, 2, 3].map(() => log.add({ title: "Ask ada@example.org", author: "a" })));
  expect(results.filter(({ added }) => added)).toHaveLength(1);
  expect(project.read(ACTIVE)).toMatch(
    /^# Decisions\n\n### [\d-]+: Ask \[squad-masked:email\]\n\*\*By:\*\* a <!-- decision \w+ -->\n$/,
  );
});

test("the inbox is merged once, also after a crash, and its files are kept", async () => {
  const notes = {
    [`${INBOX}/ada-plan.md`]: SAVED["UTF-16LE"]("# Decision: Use UTC\n**By:** Ada\n\n## Why\nZones."),
    [`${INBOX}/deep/no_heading.txt`]: "Just text",
    [`${INBOX}/migrated.md`]: "## No date\r\nStays.\r\n",
  };
  const { project, log } = open({
    [ACTIVE]: OLD,
    ...notes,
    [`${INBOX}/.gitkeep`]: "x",
    [`${INBOX}/empty.md`]: "",
    [`${INBOX}/a.png`]: "\0\0",
  });
  symlinkSync("../active.md", project.path(`${INBOX}/link.md`));
  expect((await log.mergeInbox({ dryRun: true })).merged.map(({ added }) => added)).toEqual([true, true, false]);
  expect(project.read(ACTIVE)).toBe(OLD);

  expect((await log.mergeInbox()).skipped.map(({ reason }) => reason)).toEqual([
    "it is not text",
    "it is not a plain file",
  ]);
  project.writeAll(notes);
  await Promise.all([log.mergeInbox(), log.mergeInbox()]);
  expect(log.list().slice(3)).toMatchObject([
    { title: "Decision: Use UTC", author: "Ada", body: expect.stringContaining("#### Why\nZones.") },
    { title: "no heading", author: "inbox", body: "Just text" },
  ]);
  expect(Object.keys(notes).filter((path) => project.has(path))).toEqual([]);
  expect(readdirSync(project.path(".squad/.state/merged-inbox"))).toHaveLength(3);
});
