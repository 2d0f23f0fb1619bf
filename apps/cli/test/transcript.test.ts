import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { Transcript } from "../src/commands/start/transcript.ts";
import { render } from "../src/output/render.ts";

function play(columns: number | undefined, events: object[]) {
  const transcript = new Transcript(() => columns);
  const lines = events.flatMap((event) => transcript.add({ at: "", ...event }));
  return [lines, transcript.growing()].map((blocks) => render(blocks, {}).replace(/ +│/g, ":").split("\n"));
}
const delta = (agent, text, messageId = agent) => ({ type: "delta", agent, text, messageId });

test("agents that speak at once each get a block, and a retry starts its message again", () => {
  const [lines, growing] = play(undefined, [
    delta("dev", "Alone.\nI am "),
    delta("rev", "Lost "),
    delta("dev", "writing.\nNext "),
    delta("rev", "Looks ", "retry"),
    { type: "tool", agent: "ops", tool: "bash", summary: "ls", status: "started" },
    delta("rev", "fine.", "retry"),
    { type: "message", agent: "rev", messageId: "retry", text: "Looks fine." },
  ]);
  expect(lines).toEqual(["dev: Alone.", "ops: > bash ls", "rev: Looks fine."]);
  expect(growing).toEqual(["dev: I am writing.", "dev: Next"]);
});

test("text is wrapped to the terminal with no word lost, and a tool call keeps to one line", () => {
  const words = "one two three 日本語のテキストです four five six seven eight nine ten".split(" ");
  const tool = { type: "tool", agent: "coordinator", tool: "bash", summary: "x ".repeat(50), status: "started" };
  const [lines] = play(50, [...words.map((word) => delta("coordinator", `${word} `)), tool]);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(50);
  expect(lines.pop()).toMatch(/> bash x x.*…$/);
  expect(lines.flatMap((line) => line.split(" ").slice(1))).toEqual(words);
});

const MARKDOWN = `## Plan &amp; more

Read **the** [guide](https://example.org/g), then <b>run</b> \`npm test\`.

3. First
   - inner

4. Second

\`\`\`js
if (a) {

\tb("**");
}
\`\`\`

> Careful

| File | Lines |
|---|---|
| a.js | 12 |`;
const said = (pieces: string[]) => [
  ...pieces.map((piece) => delta("dev", piece)),
  { type: "message", agent: "dev", messageId: "dev", text: pieces.join("") },
];

test("Markdown is rendered for a terminal, however it is cut into pieces, and left alone for a pipe", () => {
  const [whole] = play(80, said([MARKDOWN]));
  expect(whole.map((line) => line.slice(5)).join("\n")).toBe(`Plan & more

Read the guide (https://example.org/g), then <b>run</b> npm test.

3. First
   • inner
4. Second

  if (a) {
  
    b("**");
  }

> Careful

  File  Lines
  a.js  12`);
  expect(play(80, said([...MARKDOWN]))[0]).toEqual(whole);
  expect(play(undefined, said([...MARKDOWN]))[0].map((line) => line.slice(5))).toEqual(
    MARKDOWN.replace("\t", "  ").split("\n"),
  );
});

test("any message fits any terminal, and cannot move its cursor", () => {
  const parts = [
    "word ",
    "日本語",
    "👩‍👩‍👧",
    "\n",
    "\n\n",
    "- ",
    "> ",
    "1. ",
    "```",
    "`",
    "**",
    "|",
    "|-|-|\n",
    "\t",
    "\x1b[2J",
    "&#27;",
    "x".repeat(90),
  ];
  const fits = (pieces: string[], columns: number) => {
    const transcript = new Transcript(() => columns);
    const lines = said(pieces).flatMap((event) => transcript.add({ at: "", ...event }));
    for (const line of render(lines, {}).split("\n")) {
      expect(line).not.toMatch(/\p{Cc}/u);
      expect(stringWidth(line)).toBeLessThan(columns);
    }
  };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 30 }), fc.integer({ min: 20, max: 90 }), fits),
    { seed: 1, numRuns: 300 },
  );
});

test("a long output keeps its start and its end, without colours", () => {
  const output = Array.from({ length: 100 }, (_, line) => `\x1b[32m10%\rline ${line}\x1b[0m`).join("\n");
  const [lines] = play(80, [
    { type: "tool", agent: "dev", tool: "bash", summary: "npm test", status: "done", output, exitCode: 1 },
  ]);
  expect(lines.join("\n")).toMatch(
    /^dev: +line 0\n[\s\S]*line 4\n.*… 80 more lines\n.*line 85\n[\s\S]*line 99\n.*npm test: exit 1$/,
  );
});
