import { node } from "./measure.mjs";

const PARAGRAPHS = 12_000;
const PER_SPEC = 18;

/** The same numbers in [0, 1) for the same seed. */
function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const random = randomFrom(1);
const below = (limit) => Math.floor(random() * limit);
const letters = (first, count, length) => String.fromCharCode(...Array.from({ length }, () => first + below(count)));
const WORDS = Array.from({ length: 20_000 }, (_, i) => letters(97, 26, 2 + below(i < 200 ? 3 : 9)));
// A few words are very common, as in real prose.
const words = (count) => Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random())]).join(" ");
const lines = (line) => Array.from({ length: 3 + below(4) }, line).join("\n");

const KINDS = [
  () => `${words(70)}.`,
  () => `${words(30)} — **${words(2)}**, ${words(30)}.`,
  () => `## ${words(3)}\n${lines(() => `- \`${words(1)}\`: ${words(12)}`)}`,
  () => lines(() => `- [${below(3) ? "x" : " "}] ${words(12)}`),
  () => `| ${words(1)} | ${words(1)} |\n|---|---|\n${lines(() => `| ${words(3)} | ${words(10)} |`)}`,
  () => (below(2) ? `${letters(0x3041, 80, 110)}。` : `${words(50)} [${words(2)}](../../README.md).`),
];
const POOL = Array.from({ length: PARAGRAPHS }, (_, i) => KINDS[i % KINDS.length]());
const paragraphs = (count) => Array.from({ length: count }, () => POOL[below(PARAGRAPHS)]).join("\n\n");
const TEMPLATE = paragraphs(14);

/** What the `i`th spec of each kind of project holds, and where. `earlier` is the last spec that was not a copy. */
const SHAPES = {
  // One in nine is a copy, and one in twenty a near copy.
  mixed(i, earlier) {
    if (i % 9 === 8) return ["reference", earlier];
    return i % 20 === 19
      ? ["archive", `${earlier}\n\nOne more line.\n`]
      : ["active", `# Spec ${i}\n\n${paragraphs(PER_SPEC)}`];
  },
  template: (i) => ["active", `# Spec ${i}\n\n${TEMPLATE}\n\n${words(250)}`],
  copies: (i) =>
    i % 2 ? ["reference", `# The same\n\n${TEMPLATE}`] : ["active", `# Spec ${i}\n\n${paragraphs(PER_SPEC)}`],
};

/** Fills a project with specs of about 7 KB, and commits them. */
export function writeSpecs(project, count, shape = "mixed") {
  let earlier = "";
  for (let i = 0; i < count; i++) {
    const [folder, text] = SHAPES[shape](i, earlier);
    if (folder === "active") earlier = text;
    project.write(`specs/${folder}/s${i}.md`, text);
  }
  project.write("README.md", "# Project\n");
  project.commit(30);
}

const READ_AND_HASH = `const fs = require("fs"), { createHash } = require("crypto");
for (const folder of fs.readdirSync("specs"))
  for (const name of fs.readdirSync("specs/" + folder))
    createHash("sha256").update(fs.readFileSync("specs/" + folder + "/" + name)).digest();`;

/** The floor: a program that only reads and hashes every spec. */
export const readAndHash = node("-e", READ_AND_HASH);
