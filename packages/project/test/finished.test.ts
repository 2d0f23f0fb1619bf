import { openSpecs } from "@squad/hygiene";
import { expect, test } from "vitest";
import { tempTeam } from "../../team/test/temp-team.ts";

/** For each file, whether hygiene takes it for finished or put away, and whether the planner finds no work in it. */
async function opinionsOn(files: Record<string, string>) {
  const { project, plan } = await tempTeam(files);
  const specs = await openSpecs({ root: project.root });
  const { findings } = await specs.check();
  const finished = findings.filter(({ rule }) => rule === "finished").map(({ path }) => path);
  const opinions = [];
  for (const [path, text] of Object.entries(files)) {
    const isPutAway = /\/(done|archive)\//.test(path) || /^archived: (true|\d)/m.test(text);
    const hygiene = isPutAway || finished.some((each) => path === each || path.startsWith(`${each}/`));
    const { waves } = await plan([path]);
    opinions.push({ path, text, hygiene, team: waves.length === 0 });
  }
  return opinions;
}

test.each([
  ["specs/a.md", "# A\n**Status:** Done\n- [x] Build\n", true],
  ["specs/a.md", "---\narchived: false\n---\n# A\n- [ ] Build\n", false],
  ["specs/001-a/tasks.md", "---\nstatus: active\n---\n- [x] T001 Build\n", false],
  ["specs/done/old.md", "# Old\n", true],
  ["specs/a.md", "---\nstatus: finished\n---\n# A\n", true],
  ["specs/001-a/tasks.md", "- [ ] 1. Parent\n  - [x] 1.1 Child\n", false],
  ["specs/001-a/tasks.md", "- [x] T001 Build\n\n| Task | Done |\n|-|-|\n| Test | [ ] |\n", false],
  ["specs/001-a/tasks.md", "- [x] T001 Build\n- [ ] T002* optional\n", true],
  ["specs/001-a/tasks.markdown", "- [ ] T001 Build\n- [ ] T002 Test\n", false],
])("hygiene and team agree on %s with %j", async (path, text, closed) => {
  expect(await opinionsOn({ [path]: text })).toMatchObject([{ hygiene: closed, team: closed }]);
});

test("hygiene and team agree on whether any file is finished", async () => {
  let seed = 11;
  const pick = <T>(choices: T[]): T => {
    seed = (seed * 48_271) % 2_147_483_647;
    return choices[seed % choices.length] as T;
  };
  const box = (id: string) =>
    pick([`- [x] ${id} Build`, `- [X] ${id} Build`, `- [✓] ${id} Build`, `- [x] ${id} Build`, `- [x] ${id} Build`]) +
    pick(["", "", "", "", `\n- [ ] ${id}a Test`, `\n- [] ${id}a Test`, `\n-[ ] ${id}a Test`, `\n- [-] ${id}a Test`]) +
    pick(["", "", `\n- [ ]* ${id}b Fuzz`, `\n- [ ] ~~${id}b Drop~~`, `\n  - [ ] ${id}b Open a pull request`]);
  const tops = [
    "",
    "",
    "**Status:** Done\n\n",
    "Status: Draft\n\n",
    "Status: in progress\n\n",
    "Status: Superseded\n\n",
  ];
  const fronts = ["", "", "", "status: done", "status: active", "archived: false", "archived: 2026-01-01"];
  const ends = [
    "",
    "",
    "",
    "\n## Validation Checklist\n- [ ] Ids\n",
    "\n| a | b |\n|-|-|\n| Ship | [ ] |\n",
    "\n```\n- [ ] Example\n```\n",
  ];
  const files: Record<string, string> = {};
  for (let n = 100; n < 400; n++) {
    const kind = pick(["spec", "plan", "list"]);
    const front = pick(fronts);
    const body =
      kind === "plan" ? `### Task 1: A\n${box("1")}\n### Task 2: B\n${box("2")}\n` : `${box("T1")}\n${box("T2")}\n`;
    const path = `specs/${pick(["", "", "", "done/"])}${n}-work${kind === "list" ? "/tasks" : ""}.md`;
    files[path] = `${front && `---\n${front}\n---\n`}# Work ${n}\n\n${pick(tops)}${body}${pick(ends)}`;
  }
  const opinions = await opinionsOn(files);
  expect(opinions.filter(({ hygiene, team }) => hygiene !== team).slice(0, 6)).toEqual([]);
  expect(new Set(opinions.map(({ team }) => team)).size).toBe(2);
}, 60_000);
