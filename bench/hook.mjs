import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { figure, node, squad, target, tempProject, timesBareNode } from "./support/index.mjs";

const project = tempProject();
const [program, ...args] = squad("hook", "install", "--apply");
execFileSync(program, args, { cwd: project.root });

const state = `# CPM Session State\n\n**Skill**: cpm:do\n**Phase**: 3 of 7 — Build\n\n${"- A note on the work so far.\n".repeat(80)}`;
const ids = Array.from({ length: 500 }, () => randomUUID());
for (const id of ids) project.write(`docs/plans/.cpm-progress-${id}.md`, state);

const start = {
  cwd: project.root,
  input: JSON.stringify({ session_id: ids[0], source: "startup" }),
  env: { CLAUDE_PROJECT_DIR: project.root },
};

target("installed hook, 500 files / bare Node", timesBareNode(node(".squad/hooks/session-start.mjs"), start), 2.2);
figure("squad hook session-start, 500 files / bare Node", timesBareNode(squad("hook", "session-start"), start));
