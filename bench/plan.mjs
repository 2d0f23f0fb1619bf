import { bareNode, figure, medianMs, peakMb, squad, target, tempProject } from "./support/index.mjs";

const plan = squad("team", "plan", "epic", "--agents", "a,b,c,d,e,f,g,h", "--json");

/** An imported epic. Each task waits for two earlier ones and declares three files, and with `shared` one more. */
function epicOf(count, shared) {
  let seed = count;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const edge = (on, type) => ({ depends_on_id: on, type });
  const tasks = Array.from({ length: count }, (_, i) => {
    const files = [...Array.from({ length: 3 }, () => `src/f${below(count)}.ts`), ...(shared ? [shared] : [])];
    const waits = i === 0 ? [] : [edge(`t${below(i)}`, "blocks"), edge(`t${below(i)}`, "blocks")];
    const description = `## Files\n${files.map((file) => `- ${file}\n`).join("")}`;
    return { id: `t${i}`, title: `Task ${i}`, description, dependencies: [edge("epic", "parent-child"), ...waits] };
  });
  const project = tempProject();
  const records = [{ id: "epic", title: "Epic", issue_type: "epic" }, ...tasks];
  project.write("tasks.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const imported = medianMs(squad("task", "import", "tasks.jsonl"), { cwd: project.root, runs: 1 });
  return { cwd: project.root, imported };
}

const timeOf = ({ cwd }) => medianMs(plan, { cwd, runs: 5 });
const bare = medianMs(bareNode);
const [small, large] = [epicOf(1000), epicOf(10_000)];
const took = timeOf(large);
target("plan of 10,000 tasks / bare Node", took / bare, 30, { detail: `${took.toFixed(0)} ms` });
target("ten times the tasks / time", took / timeOf(small), 12);
target("the same, when all share one file", timeOf(epicOf(10_000, "go.mod")) / timeOf(epicOf(1000, "go.mod")), 12);
figure("plan of 10,000 tasks, peak memory", peakMb(plan, { cwd: large.cwd }), { unit: "MB" });
figure("import of 10,000 tasks / bare Node", large.imported / bare);

const LISTS = {
  globs: (i) => `- [ ] T${i} [P] Write \`src/**/f${i}*.c\`\n`,
  "globs of folders": (i) => `- [ ] T${i} [P] Write \`src/*/d${i}/**\`\n`,
  "two parallel phases": (i, count) =>
    `${i % (count / 2) === 0 ? "## Phase\n" : ""}- [ ] T${i} [P] Write \`src/f${i}.c\`\n`,
};
const planList = squad("team", "plan", "tasks.md", "--agents", "a,b,c");
for (const [shape, lineOf] of Object.entries(LISTS)) {
  const [few, many] = [500, 5000].map((count) => {
    const project = tempProject();
    project.write("tasks.md", Array.from({ length: count }, (_, i) => lineOf(i, count)).join(""));
    return { ms: medianMs(planList, { cwd: project.root, runs: 3 }), mb: peakMb(planList, { cwd: project.root }) };
  });
  target(`ten times the boxes, ${shape} / time`, many.ms / few.ms, 12, { detail: `${many.ms.toFixed(0)} ms` });
  target(`ten times the boxes, ${shape} / memory`, many.mb / few.mb, 12, { detail: `${many.mb.toFixed(0)} MB` });
}
