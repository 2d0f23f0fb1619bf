import { execFileSync } from "node:child_process";
import { figure, median, node, squad, target, tempProject, timesBareNode } from "./support/index.mjs";
import { cleanEnvironment } from "./support/project.mjs";

const AGENTS = ["lead", "backend", "frontend", "tester", "scribe"];
const runs = 11;

const project = tempProject();
for (const name of AGENTS) {
  project.write(`.squad/agents/${name}/charter.md`, `# ${name}\n\n${"Keeps to the team's decisions.\n".repeat(70)}`);
  project.write(`.squad/skills/${name}-notes/SKILL.md`, `---\ndescription: Notes\n---\n${"A step.\n".repeat(300)}`);
}
project.write(".squad/models.ts", 'export const model: string = "large";\n');
project.write(
  ".squad/squad.config.ts",
  `import { defineSquadConfig } from "@squad/config";
import { model } from "./models";

export default defineSquadConfig({
  name: "bench",
  defaultModel: model,
  agents: { tester: { model: "small", tools: ["view", "grep", "shell"] } },
  routing: { patterns: [{ match: /test|coverage/i, agent: "tester" }, { match: ["docs", "readme"], agent: "scribe" }] },
});
`,
);

const cwd = project.root;
const clearCache = () => project.remove(".squad/.cache");
const show = squad("config", "show", "--json");
target("config show, compiling / bare Node", timesBareNode(show, { cwd, runs, before: clearCache }), 8);
target("config show, from the cache / bare Node", timesBareNode(show, { cwd }), 2.5);

/** The first `loadTeam` of a new process, with the code that it loads on the way. */
function loadTeamMs(before) {
  const program = `import { loadTeam } from ${JSON.stringify(new URL("../packages/config/dist/index.js", import.meta.url))};
const start = performance.now();
await loadTeam(process.cwd());
console.log(performance.now() - start);`;
  const [command, ...args] = node("--input-type=module", "--eval", program);
  const times = Array.from({ length: runs }, () => {
    before?.();
    return Number(execFileSync(command, args, { cwd, env: cleanEnvironment, encoding: "utf8" }));
  });
  return median(times);
}

figure("loadTeam in process, compiling", loadTeamMs(clearCache), { unit: "ms", detail: "aim: about 200 ms" });
figure("loadTeam in process, from the cache", loadTeamMs(), { unit: "ms", detail: "aim: under 10 ms" });
