import { readdirSync, readFileSync } from "node:fs";
import { loadTeam } from "@squad/config";
import { readEntries } from "@squad/decisions/internal";
import { expect, test } from "vitest";
import { tempProject } from "#testing";
import { MEMORY_BUDGET, Memory } from "../src/agents/memory.ts";
import { agentMessage } from "../src/agents/system-message.ts";
import { readEvents, readUsage } from "../src/index.ts";
import { appendEvent } from "../src/records/event-log.ts";
import { addUsage } from "../src/records/metrics.ts";
import { SavedSessions } from "../src/records/saved-sessions.ts";

const folder = (files = {}) => tempProject(files, { git: false });
const warning = (n: number, agent = "dev") => ({
  type: "warning",
  at: new Date().toISOString(),
  agent,
  message: `${n}`,
});

test("the log rotates by size, keeps so many files, and is read across them", () => {
  const { root } = folder();
  for (let n = 0; n < 50; n++)
    appendEvent(root, warning(n, n % 2 ? "dev" : "rev"), { daily: false, maxBytes: 400, keep: 2 });
  expect(readdirSync(root).sort()).toEqual(["orchestration.log", "orchestration.log.1", "orchestration.log.2"]);
  expect(readEvents(root, { agent: "DEV", limit: 4 }).map(({ message }) => message)).toEqual(["43", "45", "47", "49"]);
  expect(readEvents(root, { since: new Date(Date.now() + 1000) })).toEqual([]);
});

test.each([true, false])("the log rotates on a new day if it is daily (%s), and survives a cut line", (daily) => {
  const state = folder();
  state.write("orchestration.log", `${JSON.stringify({ version: 1, ...warning(0) })}\n{"version":1,"ty`, 1);
  appendEvent(state.root, warning(1), { daily, maxBytes: 1e6, keep: 1 });
  expect(state.has("orchestration.log.1")).toBe(daily);
  expect(readEvents(state.root).map(({ message }) => message)).toEqual(["0", "1"]);
});

test("usage added at once is all counted", async () => {
  const { root } = folder();
  const one = { model: "m", calls: 1, inputTokens: 5, outputTokens: 2, cacheReadTokens: 0, durationMs: 7 };
  await Promise.all(["b", "a", "b", "b"].map((agent) => addUsage(root, [{ agent, ...one }])));
  expect(readUsage(root)).toMatchObject([
    { agent: "a", calls: 1 },
    { agent: "b", calls: 3, inputTokens: 15, durationMs: 21 },
  ]);
});

test.each([
  ['{"version":2}', "newer-format"],
  ['{"version":1,"usage":[1]}', "damaged-file"],
  ["", "damaged-file"],
])("a record that holds %j is refused and left alone", async (text, code) => {
  const state = folder({ "metrics.json": text });
  await expect(addUsage(state.root, [])).rejects.toMatchObject({ code });
  expect(state.read("metrics.json")).toBe(text);
});

test("two processes keep each other's conversations, even if neither closes", async () => {
  const { root } = folder();
  const [one, two] = [new SavedSessions(root), new SavedSessions(root)];
  await one.save("dev", "old");
  await two.save("dev", "1");
  await Promise.all([one.save("rev", "2"), two.save(null, "3")]);
  expect(["dev", "rev", null].map((agent) => new SavedSessions(root).earlierId(agent))).toEqual(["1", "2", "3"]);
});

test("memory stays within its budget, and what leaves it is archived", async () => {
  const history = Array.from({ length: 900 }, (_, n) => `- old note number ${n}\n`).join("");
  const state = folder({ "history.md": history });
  const memory = new Memory(state.root, "dev", state.path("history.md"), (text) => text);
  const notes = Array.from({ length: 8 }, (_, n) => `note ${n} ${"x".repeat(3000)}`);
  await Promise.all(notes.map((note) => memory.add(note)));
  const all = state.read("agents/dev/memory-archive.md") + state.read("agents/dev/memory.md");
  expect(state.read("agents/dev/memory.md").length).toBeLessThanOrEqual(MEMORY_BUDGET);
  expect(all.startsWith(history.slice(0, 1000))).toBe(true);
  expect([all.match(/old note/g).length, all.match(/note \d x/g).length]).toEqual([900, 8]);
});

test("a memory in a legacy code page keeps its bytes", async () => {
  const state = folder({ "agents/dev/memory.md": Buffer.from("- caf\xe9\n", "latin1") });
  await new Memory(state.root, "dev", state.path("history.md"), (text) => text).add("more");
  expect(readFileSync(state.path("agents/dev/memory.md"), "latin1")).toMatch(/^- café\n+- .*more\n$/);
});

test("a system message keeps the newest decisions within its budget, and says what it left out", async () => {
  const project = folder({ ".squad/squad.config.json": "{}", ".squad/agents/dev/charter.md": "CHARTER" });
  const team = await loadTeam(project.root);
  const text = Array.from(
    { length: 200 },
    (_, n) => `### ${2200 - n}-01-01: Rule\nRULE-${2200 - n} ${"x".repeat(2000)}\n`,
  ).join("\n");
  const knowledge = {
    team,
    folder: project.root,
    rules: "r".repeat(20_000),
    decisions: { text, all: readEntries(text) },
  };
  const { content, leftOut } = agentMessage(team.agents[0], "", knowledge);
  expect(leftOut).toEqual([
    "the last 4000 characters of AGENTS.md",
    "185 of the 200 decisions in .squad/decisions/active.md",
  ]);
  for (const part of ["CHARTER", "RULE-2200", ...leftOut]) expect(content).toContain(part);
  expect(content.length).toBeLessThan(50_000);
  const small = { ...team, provider: { baseUrl: "http://localhost", maxPromptTokens: 16_000 } };
  expect(agentMessage(team.agents[0], "", { ...knowledge, team: small }).content.length).toBeLessThan(8000);
});
