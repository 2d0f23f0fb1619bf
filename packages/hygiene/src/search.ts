import { join } from "node:path";
import { decode } from "@squad/formats/internal";
import { byPath, fold } from "@squad/paths";
import { readIfPresent } from "./files.ts";
import type { Survey } from "./survey.ts";
import { visitEach } from "./workspace.ts";

export interface SearchHit {
  path: string;
  title: string;
  /** The line, other than the title, that has the most of the words. */
  excerpt: string;
}

const MOST_WORDS = 32;
const LONGEST_EXCERPT = 200;
// A word in the title or path counts for this many in the text.
const NAME_WEIGHT = 5;

/** The specs that best fit a topic, by BM25. A word matches wherever it starts one, so "auth" finds "authentication". */
export async function search(survey: Survey, query: string, limit: number): Promise<SearchHit[]> {
  const segments = [
    ...new Intl.Segmenter("en", { granularity: "word" }).segment(fold(query).replace(/[\p{P}\p{S}]/gu, " ")),
  ];
  const words = [...new Set(segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : [])))].slice(
    0,
    MOST_WORDS,
  );
  const patterns = words.map((word) => new RegExp(`(?<![a-z])${word.replace(/(?<=[a-z]{4})(ing|ed|e?s)$/, "")}`, "g"));
  const countsIn = (text: string): number[] => patterns.map((pattern) => text.match(pattern)?.length ?? 0);
  const textOf = (path: string): string => decode(readIfPresent(join(survey.workspace.root, path)) ?? Buffer.alloc(0));

  const counted: { path: string; title: string; length: number; counts: number[] }[] = [];
  await visitEach(survey.workspace, "Searching specs", survey.specs, (spec) => {
    const title = survey.titleOf(spec);
    const text = fold(`${title} ${spec.path}\n`.repeat(NAME_WEIGHT) + textOf(spec.path));
    counted.push({ path: spec.path, title, length: text.length, counts: countsIn(text) });
  });
  const usualLength = counted.reduce((sum, { length }) => sum + length, 0) / counted.length;
  const rarities = words.map((_, word) => {
    const holders = counted.filter(({ counts }) => counts[word]).length;
    return Math.log(1 + (counted.length - holders + 0.5) / (holders + 0.5));
  });
  return counted
    .map(({ path, title, length, counts }) => {
      const damping = 1.2 * (0.25 + (0.75 * length) / usualLength);
      return {
        path,
        title,
        score: counts.reduce((sum, count, word) => sum + ((rarities[word] ?? 0) * count) / (count + damping), 0),
      };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || byPath(a, b))
    .slice(0, limit)
    .map(({ path, title }) => {
      const lines = textOf(path)
        .split(/[\r\n]+/)
        .filter((line) => line.trim() && line.replace(/^#+|^title:/, "").trim() !== title)
        .map((line) => ({ line, words: countsIn(fold(line)).filter(Boolean).length }));
      const best = lines.reduce((most, each) => (each.words > most.words ? each : most), { line: "", words: -1 });
      return { path, title, excerpt: best.line.trim().slice(0, LONGEST_EXCERPT) };
    });
}
