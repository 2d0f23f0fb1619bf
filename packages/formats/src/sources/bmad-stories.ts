import { folderOf, inFolder, nameOf } from "@squad/paths";
import * as v from "valibot";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import { parseYaml } from "./bmad-sprint.ts";
import { isDoneStatus } from "./finished.ts";
import { Id, Prose, sections } from "./json-file.ts";
import { statusMarks } from "./list-status.ts";
import {
  inSequence,
  linesOf,
  type Mark,
  type ReadFile,
  type Reading,
  SourceError,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";
import { filesInProse } from "./task-text.ts";

const Stories = v.array(
  v.object({
    // It becomes the start of a file's name.
    id: v.pipe(Id, v.regex(/^[\p{L}\p{N}.-]+$/u)),
    title: v.pipe(v.string(), v.trim()),
    description: Prose,
    invoke_dev_with: Prose,
    spec_checkpoint: Prose,
    done_checkpoint: Prose,
  }),
);

/** BMAD's `stories.yaml` beside a `SPEC.md`. It gives the order, and `stories/<id>-*.md` has each story's status. */
export const bmadStories: TaskSource = {
  matches(path, read): boolean {
    const list = listOf(path);
    return list !== "" && read(list) !== null && read(inFolder(folderOf(list), "SPEC.md")) !== null;
  },
  bundleOf: (path) => folderOf(listOf(path)),
  read: (paths, reading) =>
    [...new Set(paths.map(listOf))].flatMap((list) => {
      const named = readStories(list, reading).filter(({ spec }) => paths.includes(list) || paths.includes(spec));
      return inSequence(named, reading);
    }),
  marks({ path, own, title }, read): Mark[] {
    if (own === null) return statusMarks(path, textAt(read, path));
    const slug =
      title
        .toLowerCase()
        .match(/[\p{L}\p{N}]{1,20}/gu)
        ?.slice(0, 4)
        .join("-") ?? "story";
    const file = inFolder(folderOf(path), `stories/${own}-${slug}.md`);
    if (read(file)) return statusMarks(file, textAt(read, file));
    return [
      { path: file, key: "story", start: 0, end: 0, done: `---\ntitle: ${JSON.stringify(title)}\nstatus: done\n---\n` },
    ];
  },
};

/** The `stories.yaml` that a path is or would belong to. Empty for any other file. */
function listOf(path: string): string {
  if (nameOf(path) === "stories.yaml") return path;
  return /(^|\/)stories\/[^/]+-[^/]+\.md$/.test(path) ? inFolder(folderOf(folderOf(path)), "stories.yaml") : "";
}

function readStories(path: string, { read, list, warn }: Reading): SourceTask[] {
  const folder = inFolder(folderOf(path), "stories");
  const context = [inFolder(folderOf(path), "SPEC.md")];
  return entriesOf(path, read).map(({ id, title, description, invoke_dev_with, ...checkpoints }, index) => {
    const name = list(folder).find((each) => each.startsWith(`${id}-`) && each.endsWith(".md"));
    const file = name && inFolder(folder, name);
    const status = (file && textOf(readFrontMatter(textAt(read, file)).frontMatter, "status")) ?? "";
    const done = status === "in-review" || isDoneStatus(status);
    if (!done && Object.values(checkpoints).includes("true"))
      warn({
        path,
        line: lineOfEntry(textAt(read, path), index),
        message: `Story ${id} has a checkpoint that needs a person.`,
      });
    const text = sections({ "": description, Notes: invoke_dev_with });
    const files = filesInProse(`${title}\n${description}`);
    return {
      id: file ?? `${path}#${id}`,
      title,
      spec: file ?? path,
      description: text,
      files,
      done,
      after: [],
      group: null,
      context,
    };
  });
}

function entriesOf(path: string, read: ReadFile): v.InferOutput<typeof Stories> {
  const text = textAt(read, path);
  const result = v.safeParse(Stories, parseYaml(path, text), { abortEarly: true });
  const ids = result.success ? result.output.map(({ id }) => id) : [];
  const twin = ids.findIndex((id, index) => ids.indexOf(id) < index);
  if (result.success && twin < 0) return result.output;
  const line = lineOfEntry(text, result.success ? twin : Number(result.issues[0].path?.[0]?.key));
  const message = "Each story needs a title, and an id of its own in letters, digits and dashes. Mend it there.";
  throw new SourceError("bad-input", `${path}:${line}: ${message}`);
}

function lineOfEntry(text: string, index: number): number {
  const start = [...text.matchAll(/^-\s/gm)][index]?.index ?? 0;
  return linesOf(text.slice(0, start)).length;
}
