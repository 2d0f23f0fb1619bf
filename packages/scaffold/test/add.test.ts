import { loadTeam } from "@squad/config";
import { addAgent, addSkill, addWorkflow, listTemplates } from "@squad/scaffold";
import { expect, test } from "vitest";
import { tempProject } from "#testing";

const team = (files = {}) => tempProject({ ".squad/squad.config.json": "{}", ...files }, { git: false });

test("an agent gets the charter of its role or name, else an outline", async () => {
  const project = team();
  expect(addAgent(project.root, "security").skeleton).toBe(false);
  expect(addAgent(project.root, "ada", { role: "Tester" }).skeleton).toBe(false);
  expect(addAgent(project.root, "данные", { role: "Data\n# engineer" }).skeleton).toBe(true);
  expect(addAgent(project.root, "constructor").skeleton).toBe(true);
  expect((await loadTeam(project.root)).agents.map(({ name, role }) => `${name}: ${role}`)).toEqual([
    "ada: Test engineer",
    "constructor: Constructor",
    "security: Security engineer",
    "данные: Data # engineer",
  ]);
});

test("every skill loads with its description", async () => {
  const project = team({ ".squad/agents/lead/charter.md": "# Lead\n" });
  const templates = [{ name: "404", about: "How this project does 404." }, ...listTemplates("skill")];
  for (const { name } of templates) addSkill(project.root, name);
  const [{ skills }] = (await loadTeam(project.root)).agents;
  expect(skills.map(({ name, description }) => ({ name, about: description }))).toEqual(templates);
});

test("what exists is kept, in any letter case", () => {
  const project = team({
    ".squad/agents/Lead/Charter.md": "Mine",
    ".squad/skills/Testing/skill.md": "Mine",
    ".github/workflows/squad-ci.yml": "Mine",
  });
  const before = project.snapshot();
  for (const added of [
    addAgent(project.root, "lead"),
    addSkill(project.root, "testing"),
    addWorkflow(project.root, "CI"),
  ]) {
    expect(added.files).toMatchObject([{ status: "kept" }]);
  }
  expect(project.snapshot()).toEqual(before);
});

test.each(["../x", "..", ".", "a/b", "a\\b", "/tmp/x", "", " ", "-x", "a\0", "a\nb", "nul", "x".repeat(65)])(
  "%j names nothing",
  (name) => {
    const project = team();
    for (const add of [addAgent, addSkill])
      expect(() => add(project.root, name)).toThrow(expect.objectContaining({ code: "bad-name" }));
    expect(() => addWorkflow(project.root, name)).toThrow(/Choose ci, hygiene or worker/);
    expect(Object.keys(project.snapshot())).toEqual([".squad/squad.config.json"]);
  },
);

test("only the hygiene workflow can do without a team", () => {
  const project = tempProject();
  expect(() => addAgent(project.root, "lead")).toThrow(/squad init/);
  expect(() => addSkill(project.root, "testing")).toThrow(/squad init/);
  expect(() => addWorkflow(project.root, "ci")).toThrow(/squad init/);
  expect(addWorkflow(project.root, "hygiene").warnings).toEqual([expect.stringContaining("No spec folder")]);
  expect(() => addWorkflow(project.path("packages/web"), "hygiene")).toThrow(/top of a repository/);
  project.write(".ai-team/team.md", "");
  expect(() => addAgent(project.root, "lead")).toThrow(/squad migrate/);
});

const POLICY = { ".squad/casting/policy.json": '{ "names": ["Ada", "Grace", "Edsger"] }' };
const REGISTRY = ".squad/casting/registry.json";
const displayNames = async (project) => (await loadTeam(project.root)).agents.map((agent) => agent.displayName);

test("new agents are cast from the policy's names, until those run out", async () => {
  const project = team(POLICY);
  const warnings = ["a", "b", "c", "d"].flatMap((name) => addAgent(project.root, name).warnings);
  expect(await displayNames(project)).toEqual(["Ada", "Grace", "Edsger", "d"]);
  expect(warnings).toEqual([expect.stringContaining("no name left")]);
});

test.each([
  '{ "agents": { "old": { "persistent_name": "ADA", "status": "retired" } } } // ours',
  '\ufeff{\r\n\t"agents": [\r\n\t\t{ "name": "Ada" }\r\n\t]\r\n}\r\n',
  '[{ "name": "old", "persistent_name": "Ada" }]',
  '{ "old": "Ada" }',
])("a name is never given twice, and the registry keeps its text: %j", async (registry) => {
  const project = team({ ...POLICY, [REGISTRY]: registry });
  addAgent(project.root, "tester");
  expect(await displayNames(project)).toEqual(["Grace"]);
  let rest = project.read(REGISTRY);
  for (const character of registry) {
    expect(rest).toContain(character);
    rest = rest.slice(rest.indexOf(character) + 1);
  }
});

test("a registry that does not parse is named and left alone", () => {
  const project = team({ ...POLICY, [REGISTRY]: '{ "agents": ' });
  expect(() => addAgent(project.root, "tester")).toThrow(/registry\.json/);
  expect(project.has(".squad/agents")).toBe(false);
});
