import { openProject } from "@squad/project";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { addDiffs } from "../src/report/diffs.ts";
import { sideBySide } from "../src/report/side-by-side.ts";

async function open(root: string) {
  const warnings: string[] = [];
  const project = await openProject(root, { onWarning: (message) => warnings.push(message) });
  onTestFinished(() => project.close());
  return { ...project, warnings };
}

describe("a report", () => {
  test("has the ages, copies, findings and cleanup, and creates no team database", async () => {
    const files = tempProject({
      "specs/active/a.md": spec("a"),
      "specs/archive/a.md": spec("a"),
      "specs/reference/a.md": Buffer.from(`\ufeff${spec("a")}Añadido\n`.replaceAll("\n", "\r\n"), "utf16le"),
      "specs/links.md": "# Links\n[gone](gone.md)\n",
    });
    files.writeAll({ "specs/old.md": spec("old"), "specs/README.md": "# Index\n" }, 200);
    const { specs, team, name } = await (await open(files.root)).report();
    expect([name, team, files.has(".git/squad/team.db")]).toEqual(["my project (1)", null, false]);
    expect(specs.ages).toEqual({ fresh: 4, aging: 0, stale: 0, ancient: 2 });
    expect(specs.rows.at(-1)).toMatchObject({ path: "specs/old.md", title: "Spec old", ageDays: 200 });
    expect(specs.findings[0]).toMatchObject({ rule: "broken-link", path: "specs/links.md", line: 2 });
    expect(specs.cleanup).toMatchObject({
      remove: [{ path: "specs/old.md" }],
      protected: [{ path: "specs/README.md", reason: "readme" }],
    });
    expect(specs.copies.map((group) => group.files)).toEqual([
      [
        { path: "specs/active/a.md", text: 1, keep: "specs/archive/a.md", skipped: null },
        { path: "specs/archive/a.md", text: 1, keep: null, skipped: null },
        { path: "specs/reference/a.md", text: 2, keep: "specs/archive/a.md", skipped: null },
      ],
    ]);
    expect(specs.copies[0].pairs[0].diff.rows.filter(({ changed }) => changed)).toEqual([
      { changed: true, left: null, right: [43, "Añadido"] },
    ]);
  });

  test("says from one scan what the commands say from theirs", async () => {
    const done = `# Done\n\n**Status:** Done\n\n- [x] All\n${prose("done")}`;
    const files = tempProject({
      ".gitignore": "specs/private.md\nnotes/\n",
      "specs/private.md": done,
      "notes/ignored.md": done,
      "guide/copy.md": `${done}[gone](gone.md) [kept](../specs/001-pay/spec.md)`,
      "specs/001-pay/spec.md": "# Pay\n[gone](gone.md)\n",
      "specs/001-pay/tasks.md": "- [x] T001 Do it\n",
    });
    files.commit(200);
    const project = await open(files.root);
    for (const paths of [[], ["notes"], ["specs/001-pay"]]) {
      const [{ specs: shown }, specs] = [await project.report({ paths }), await project.specs({ paths })];
      const pathsOf = (items: { path: string }[]) => items.map(({ path }) => path).sort();
      expect(pathsOf(shown.rows)).toEqual(pathsOf((await specs.list()).specs));
      expect(shown.findings).toEqual((await specs.check()).findings);
      expect(shown.cleanup).toMatchObject({ protected: (await specs.planCleanup({ olderThan: "90d" })).protected });
      expect((await specs.assess()).specs).toEqual(
        expect.arrayContaining(shown.verdicts.map((each) => expect.objectContaining(each))),
      );
    }
    expect((await project.report()).specs.verdicts.map(({ path }) => path)).toEqual([
      "specs/001-pay",
      "specs/private.md",
    ]);
  });

  test("lists ten pairs of a large group, and counts the rest", async () => {
    const texts = Array.from({ length: 30 }, (_, i) => [`specs/${i}.md`, `${prose("same")}line ${i}\n`]);
    const { specs } = await (await open(tempProject(Object.fromEntries(texts)).root)).report();
    expect(specs.copies.map(({ files, pairs, pairsLeftOut }) => [files.length, pairs.length, pairsLeftOut])).toEqual([
      [30, 10, (30 * 29) / 2 - 10],
    ]);
  });

  test("needs specs or a team, and an empty team is none", async () => {
    const project = await open(tempProject().root);
    const team = await project.team();
    await expect(project.report()).rejects.toMatchObject({ code: "no-specs-folder" });
    await team.tasks.add({ title: "One" });
    expect(await project.report()).toMatchObject({ specs: null, team: { total: 1, tasks: [{ title: "One" }] } });
    await expect(project.report({ olderThan: "90" })).rejects.toThrow(/90/);
  });

  test("plans no cleanup while the tasks cannot be read, and says so once", async () => {
    const project = await open(tempProject({ "specs/old.md": "# Old", ".beads/beads.db": "" }, { daysOld: 200 }).root);
    expect((await project.report()).specs).toMatchObject({ rows: [{ path: "specs/old.md" }], cleanup: null });
    expect(project.warnings).toEqual([expect.stringContaining("bd export")]);
  });
});

describe("a diff", () => {
  test("shows every line that differs, under its own number", () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c", "d"), { minLength: 1, maxLength: 30 });
    const property = fc.property(lines, lines, (left, right) => {
      const { rows } = sideBySide(left.join("\n"), `${right.join("\r\n")}\r\n`);
      const unchanged = (text: string[], side: "left" | "right") => {
        const shown = rows.filter((row) => row[side]);
        for (const row of shown) expect(text[row[side][0] - 1]).toBe(row[side][1]);
        return text.filter((_, at) => !shown.some((row) => row.changed && row[side][0] === at + 1));
      };
      expect(unchanged(left, "left")).toEqual(unchanged(right, "right"));
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("puts a rewritten line beside the old one, and keeps the change of a long line in sight", () => {
    const [before, after] = ["😀".repeat(3000), "z".repeat(3000)];
    const { rows } = sideBySide(`${before} old ${after}`, `${before} new ${after}`);
    expect(rows).toEqual([
      {
        changed: true,
        left: [1, expect.stringMatching(/^😀{20} … 😀{19} old z{39} … z{40}$/u)],
        right: [1, expect.stringMatching(/^😀{20} … 😀{19} new z{39} … z{40}$/u)],
      },
    ]);
  });

  test("says so where a long line has too many changes to show them all", () => {
    const [row] = sideBySide("a".repeat(3000), "b".repeat(3000)).rows;
    expect([row.cut, row.left[1]]).toEqual([true, `${"a".repeat(1000)}…`]);
  });

  test("is cut at 200 rows, and left out past 1,000 edits", () => {
    const numbered = (word: string, length: number) => Array.from({ length }, (_, i) => `${word} ${i}`).join("\n");
    const diff = sideBySide(numbered("a", 250), numbered("b", 250));
    expect([diff.rows.length, diff.rowsLeftOut]).toEqual([200, 50]);
    expect(sideBySide(numbered("a", 501), numbered("b", 501))).toBeNull();
  });

  test("shares 2 MB with the others, each group's first before any second", () => {
    const text = (word: string) => `${word.repeat(900)}\n`.repeat(100);
    const files = tempProject({ a: text("a"), b: text("b"), huge: "x".repeat(1024 * 1024 + 1) }, { git: false });
    const groupOf = (...others: string[]) => ({ pairs: others.map((b) => ({ a: "a", b, diff: null })) });
    const groups = [groupOf(...Array(20).fill("b")), groupOf("huge", "gone"), groupOf("b")];
    addDiffs(files.root, groups);
    expect(groups.map(({ pairs }) => pairs.filter(({ diff }) => diff).length)).toEqual([9, 0, 1]);
    expect(JSON.stringify(groups).length).toBeLessThan(2_000_000);
  });
});
