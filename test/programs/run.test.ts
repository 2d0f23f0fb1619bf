import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { tempProject } from "#testing";
import { CLI } from "../../scripts/support/checkout.mjs";
import { startModel } from "./scripted-model.mjs";
import { pointAt } from "./settings.mjs";
import { teamScript } from "./team-script.mjs";

test("a mixed team merges its tasks past a usage limit and a review that asks for changes", async () => {
  const project = tempProject({
    ".squad/squad.config.json": JSON.stringify({ agents: { bo: { program: "codex" } } }),
    ".squad/agents/bo/charter.md": "# Bo\n",
    "f/tasks.md": "- [ ] T1 [P] Write `src/a.txt` (limit)\n- [ ] T2 [P] Write `src/b.txt` (review)\n",
  });
  project.commit();
  const model = await startModel(teamScript({ limitSeconds: 3 }));
  onTestFinished(() => model.close());
  const env = pointAt(model.url, tempProject({}, { git: false }).root);
  const args = "team run f --agents ada,bo --with claude --review copilot --wait 5m --json".split(" ");
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, ...args], { cwd: project.root, env });

  const { tasks, branch, usage } = JSON.parse(stdout);
  expect(tasks.map(({ status }) => status)).toEqual(["merged", "merged"]);
  expect(project.git("ls-tree", "--name-only", `${branch}:src`).trim()).toBe("a.txt\nb.txt");
  const prompts = (program) =>
    model.requests.filter((request) => request.program === program).map(({ prompt }) => prompt);
  expect(prompts("copilot").map((prompt) => prompt.includes("# Review of task"))).toEqual([true, true, true]);
  expect(prompts("claude")).not.toEqual([]);
  expect(prompts("codex")).not.toEqual([]);
  expect([...prompts("claude"), ...prompts("codex")].join()).toContain("Give the prices in euros.");
  // Each request costs 100 tokens, but for the one that met the limit.
  expect(usage.inputTokens).toBe(100 * (model.requests.length - 1));
});
