import fc from "fast-check";
import { expect, test } from "vitest";
import { prose, spec, tempProject } from "#testing";
import { similarity } from "../src/index.ts";
import { compactSet } from "../src/similarity/compact-set.ts";
import { shortlist } from "../src/similarity/shortlist.ts";
import { similarSets } from "../src/similarity/similar-sets.ts";
import { specsOf } from "./support.ts";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const TOKEN = new RegExp(String.raw`(?=[\p{L}\p{M}\p{N}])${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`, "gu");

/** The definition, written the slow way. */
function plainSimilarity(a: string, b: string) {
  const [x, y] = [a, b].map((text) => {
    const tokens = text.toLowerCase().normalize("NFC").match(TOKEN) ?? [];
    return new Set(tokens.slice(4).map((_, i) => tokens.slice(i, i + 5).join(" ")));
  });
  const shared = [...x].filter((sequence) => y.has(sequence)).length;
  return shared && shared / (x.size + y.size - shared);
}

const pairsAmong = (sets: Int32Array[], threshold: number) =>
  [...similarSets(sets, threshold)].flat().map((pair) => pair.sort((a, b) => a - b).join(" "));

const WORDS = [
  "a",
  "B",
  "c1",
  "é",
  "e\u0301",
  "É",
  "Ж",
  "ж",
  "日",
  "の",
  "ก",
  "ี",
  "한",
  "\u1112\u1161\u11ab",
  "ΟΣ",
  "ος",
  "İ",
  "\u212a",
  "k",
  "Internationalisation",
  "⚠️",
  "𠀀",
  "—",
  "_",
];
const word = fc
  .tuple(fc.constantFrom(...WORDS), fc.constantFrom(" ", " ", "", "\n", ", "))
  .map((parts) => parts.join(""));

/** Texts that are edits of each other, so that scores cover the whole range. */
const family = (words: fc.Arbitrary<string>) =>
  fc
    .tuple(
      fc.array(words, { minLength: 3, maxLength: 80, size: "max" }),
      fc.array(fc.tuple(fc.nat(80), fc.nat(6), fc.array(words, { maxLength: 4 })), { minLength: 2, maxLength: 14 }),
    )
    .map(([base, edits]) => [...new Set(edits.map(([at, cut, added]) => base.toSpliced(at, cut, ...added).join("")))]);

test("scores are those of the definition, in any script", () => {
  fc.assert(
    fc.property(family(word), ([a, b = `${a} more`]) => {
      expect(similarity(a, b)).toBe(plainSimilarity(a, b));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("every character that case or composition changes is folded as the definition says", () => {
  const fold = (text: string) => text.toLowerCase().normalize("NFC");
  const wrong: string[] = [];
  for (let code = 0; code < 0x20000; code++) {
    const character = String.fromCodePoint(code);
    const isSyllable = code > 0xac40 && code < 0xd7a4;
    if (isSyllable || (fold(character) === character && character.normalize("NFD") === character)) continue;
    for (const form of [character, character.normalize("NFD")]) {
      const text = `a b c d ${form} x${form} ${form}x`;
      if (similarity(text, `${fold(text)}.`) !== 1) wrong.push(form);
    }
  }
  expect(wrong).toEqual([]);
});

test("long words that differ in one letter, or in the order of two, are told apart", () => {
  const words = Array.from({ length: 300 }, (_, i) => `${"a".repeat(i)}b${"a".repeat(300 - i)}`);
  const text = [...words, "a".repeat(301)].map((word) => `the word here is ${word}`).join(" ");
  expect(similarity(text, `${text} more`)).toBe(plainSimilarity(text, `${text} more`));
});

test.each([
  ["letter case", "One two three four five six", "ONE TWO THREE FOUR FIVE SIX", 1],
  ["punctuation", "one two three four five", "# one, *two*\n- three_four (five)", 1],
  ["composition", "caf\u00e9 b c d e", "cafe\u0301 b c d e", 1],
  ["Japanese", "仕様書を書く", "仕様書を書いた", 1 / 4],
  ["under five tokens", "a b c d", "a b c d.", 0],
  ["under five tokens, identical", "\ufeffa b\r\n", "a b\n", 1],
])("%s", (_, a, b, expected) => {
  expect(similarity(a, b)).toBe(expected);
});

test("the pairs found are those of brute force, at any threshold", async () => {
  const threshold = fc.oneof(
    fc.constantFrom(1, 0.85, 0.5, 0.01),
    fc.integer({ min: 1, max: 100 }).map((n) => n / 100),
  );
  const families = fc.array(
    family(
      fc.oneof(
        word,
        fc.nat(30).map((n) => `w${n} `),
      ),
    ),
    { minLength: 1, maxLength: 3 },
  );
  await fc.assert(
    fc.asyncProperty(families, threshold, async (groups, least) => {
      const files = [...new Set(groups.flat())].map((text, i) => [`specs/${100 + i}.md`, text]);
      const specs = await specsOf(tempProject(Object.fromEntries(files), { git: false }));
      const expected = files.flatMap(([a, x], i) =>
        files
          .slice(i + 1)
          .flatMap(([b, y]) => (plainSimilarity(x, y) >= least ? { a, b, similarity: plainSimilarity(x, y) } : [])),
      );
      const { similar } = await specs.duplicates({ threshold: least });
      expect(similar).toEqual(expected.sort((x, y) => y.similarity - x.similarity));
    }),
    { seed: 2, numRuns: 80 },
  );
});

test("the join misses no pair among long texts that share a template", () => {
  const texts = Array.from(
    { length: 60 },
    (_, i) => prose("template", 2000) + prose(i % 20, 20 * (i % 20)) + prose(`own ${i}`, 7 * i),
  );
  const found = pairsAmong(
    texts.map((text) => compactSet(Buffer.from(text))),
    0.85,
  );
  const expected = texts.flatMap((a, i) =>
    texts.flatMap((b, j) => (i < j && similarity(a, b) >= 0.85 ? `${i} ${j}` : [])),
  );
  expect(expected.length).toBeGreaterThan(50);
  expect(found.sort()).toEqual(expected.sort());
});

/** Odd and distinct. Neighbours lie far apart, so that the members that two sets differ in spoil the most parts. */
const members = (from: number, count: number) =>
  Array.from({ length: count }, (_, i) => Math.imul(2 * (from + i) + 1, 0x4f1bbcdd));

test("the join misses no pair that is only just similar enough, at any size", () => {
  const edit = fc.record({ cut: fc.nat(100), over: fc.integer({ min: -1, max: 2 }) });
  const family = fc.record({
    size: fc.integer({ min: 1, max: 900 }),
    edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  });
  const percents = fc.oneof(fc.integer({ min: 74, max: 100 }), fc.integer({ min: 5, max: 100 }));
  fc.assert(
    fc.property(fc.array(family, { minLength: 1, maxLength: 4 }), percents, (families, percent) => {
      const threshold = percent / 100 - 1e-9;
      const lists = families.flatMap(({ size, edits }, i) => [
        members(i * 1e6, size),
        ...edits.map(({ cut, over }, j) => {
          const kept = size - Math.floor((size * (1 - threshold) * cut) / 100);
          const added = Math.max(0, Math.floor(kept / threshold) - size + over);
          return [...members(i * 1e6, kept), ...members(i * 1e6 + (j + 1) * 1e5, added)];
        }),
      ]);
      const expected = lists.flatMap((a, i) => {
        const held = new Set(a);
        return lists.flatMap((b, j) => {
          const shared = i < j ? b.filter((member) => held.has(member)).length : 0;
          return shared / (a.length + b.length - shared) >= threshold ? `${i} ${j}` : [];
        });
      });
      const sets = lists.map((list) => Int32Array.from(list));
      expect(pairsAmong(sets, threshold).sort()).toEqual(expected.sort());
    }),
    { seed: 3, numRuns: 400 },
  );
});

test("specs that only have some paragraphs in common are not on the shortlist", () => {
  const paragraphs = Array.from({ length: 400 }, (_, i) => prose(i, 50));
  const picks = fc.sample(fc.shuffledSubarray(paragraphs, { minLength: 18, maxLength: 18 }), { seed: 4, numRuns: 200 });
  const texts = picks.map((picked) => picked.join("\n\n"));
  const sets = [...texts, `${texts[7]} and one line more`].map((text) => compactSet(Buffer.from(text)));
  expect(shortlist(sets, 0.9)).toEqual([7, 200]);
});

test("among many near copies of one text, every pair is found", () => {
  const sets = Array.from({ length: 140 }, (_, i) =>
    Int32Array.from([...members(0, 200), ...members(1e3 * (i + 1), 9)]),
  );
  expect(new Set(pairsAmong(sets, 0.9)).size).toBe((140 * 139) / 2);
});

test("copies are identical whatever their BOM, line endings or UTF-16, and are one group", async () => {
  const text = `${spec(1)}é\n`;
  const project = tempProject({
    "specs/a.md": text,
    "specs/b.md": `\ufeff${text.replaceAll("\n", "\r\n")}`,
    "specs/c.md": text.replaceAll("\n", "\r"),
    "specs/d.md": Buffer.from(`\ufeff${text}`, "utf16le"),
    "specs/e.md": Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    "specs/near.md": `${text}one more line\n`,
  });
  const { identical, similar } = await (await specsOf(project)).duplicates();
  expect(identical).toEqual([["specs/a.md", "specs/b.md", "specs/c.md", "specs/d.md", "specs/e.md"]]);
  expect(similar).toMatchObject([{ a: "specs/a.md", b: "specs/near.md" }]);
});

test("bytes that do not decode are not taken for each other", async () => {
  const project = tempProject({ "specs/a.md": Buffer.from([0xe0, 13, 10]), "specs/b.md": Buffer.from([0xe1, 13, 10]) });
  expect((await (await specsOf(project)).duplicates()).identical).toEqual([]);
});

test("a stored result is not reused after an edit, a rename or for another threshold", async () => {
  const project = tempProject({ "specs/a.md": spec(1), "specs/b.md": spec(1) + prose(2, 40) });
  const specs = await specsOf(project);
  expect((await specs.duplicates()).similar).toHaveLength(1);
  expect((await specs.duplicates({ threshold: 0.95 })).similar).toEqual([]);
  project.write("specs/c.md", project.read("specs/b.md"));
  project.remove("specs/b.md");
  expect((await specs.duplicates()).similar).toMatchObject([{ a: "specs/a.md", b: "specs/c.md" }]);
  project.write("specs/c.md", spec(3));
  expect((await specs.duplicates()).similar).toEqual([]);
});

test("a draft is compared with every spec, and a topic is searched for", async () => {
  const project = tempProject({
    "specs/login.md": `# Login\n\nPeople sign in with a password.\n${prose(1)}`,
    "specs/export.md": `# Export\n\nNo password is needed.\n認証の仕様\n${prose(2)}`,
  });
  const specs = await specsOf(project);
  expect((await specs.resembling(`# Signing in\n${prose(1)}`)).specs).toMatchObject([
    { path: "specs/login.md", title: "Login" },
  ]);
  expect((await specs.resembling(prose(3))).specs).toEqual([]);
  expect((await specs.search("passwords for login")).specs.map(({ title }) => title)).toEqual(["Login", "Export"]);
  expect((await specs.search("認証")).specs).toEqual([
    { path: "specs/export.md", title: "Export", excerpt: "認証の仕様" },
  ]);
  expect((await specs.search("login")).specs).toMatchObject([{ excerpt: "People sign in with a password." }]);
  expect((await specs.search("(.*")).specs).toEqual([]);
});
