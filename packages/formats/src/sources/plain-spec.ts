import { posix } from "node:path";
import { nameOf } from "@squad/paths";
import { readSpec, type SpecContent } from "../markdown/read-spec.ts";
import { isClosedFile } from "./finished.ts";
import { readListText } from "./list-items.ts";
import { falseHeadings } from "./task-headings.ts";
import { lineOf, type ReadFile, type Reading, type SourceTask, type TaskSource, textAt } from "./task-source.ts";
import { LETTERED_ID } from "./task-text.ts";

export const MARKDOWN = /\.(md|markdown)$/i;
const STARTS_WITH_ID = new RegExp(String.raw`^[*_[]*${LETTERED_ID}\b`);

/** Any other Markdown file is one task. Nothing marks it done in the file. */
export const plainSpec: TaskSource = {
  matches: (path) => MARKDOWN.test(path),
  read: (paths, reading) => paths.map((path) => readOne(path, reading)),
};

function readOne(path: string, reading: Reading): SourceTask {
  const text = textAt(reading.read, path);
  const content = readSpec(text);
  const done = isClosedFile(path, reading);
  const task = content.boxes.find((box) => !box.ticked && STARTS_WITH_ID.test(box.text));
  if (task && !done) {
    const message = "This file is planned as one task. To plan each of its boxes, name it tasks.md.";
    reading.warn({ path, line: task.line, message });
  }
  if (
    !done &&
    ["dependencies", "blocked_by", "blocked-by", "wave"].some((key) => content.frontMatter[key]?.toString())
  ) {
    const line = lineOf(text, /^(dependencies|blocked.by|wave) *[:=]/im);
    reading.warn({ path, line, message: "This order is not read. Name the specs that come first in depends-on." });
  }
  const story = /^#{2,4} +Story \d+\.\d/m;
  if (!done && story.test(text)) {
    const message = "This file is planned as one task. To plan each story, name BMAD's sprint-status.yaml.";
    reading.warn({ path, line: lineOf(text, story), message });
  }
  const [first, second] = done || !/\d ?[:：]/.test(text) ? [] : falseHeadings(readListText(text));
  if (first && second) {
    const message = `This file is planned as one task. To plan each of its tasks, write: ### Task ${first.id}: …`;
    reading.warn({ path, line: first.line, message });
  }
  const title = content.title ?? nameOf(path).replace(MARKDOWN, "");
  const after = specDependencies(path, content, done ? { ...reading, warn(): void {} } : reading);
  return { id: path, title, spec: path, description: "", files: content.files, done, after };
}

/** The specs that the front matter's `depends-on` names. */
export function specDependencies(path: string, { dependsOn }: SpecContent, { read, warn }: Reading): string[] {
  return dependsOn.map((written) => {
    const found = locateDependency(read, path, written);
    if (!found) {
      const message = `depends-on names ${written}, which is no spec. Only a task with that id would hold this one back.`;
      warn({ path, line: lineOf(textAt(read, path), /^depends.?on/im), message });
    }
    return found ?? written;
  });
}

/** The spec that a `depends-on` entry names, from the root or from beside the spec, with or without `.md`. */
export function locateDependency(read: ReadFile, spec: string, written: string): string | null {
  const name = written.replaceAll("\\", "/").replace(/#.*$/, "");
  const paths = [posix.join(".", name), posix.join(posix.dirname(spec), name)].flatMap((path) => [path, `${path}.md`]);
  return paths.find((path) => !path.startsWith("../") && MARKDOWN.test(path) && read(path)) ?? null;
}
