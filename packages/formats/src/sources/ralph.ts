import { folderOf, inFolder } from "@squad/paths";
import * as v from "valibot";
import { Id, Prose, parseJson, refuseTwins, sections } from "./json-file.ts";
import {
  findAgain,
  inSequence,
  type Mark,
  type Reading,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";
import { filesInProse } from "./task-text.ts";

const Stories = v.array(
  v.object({
    id: Id,
    title: v.pipe(v.string(), v.trim()),
    description: Prose,
    acceptanceCriteria: Prose,
    notes: Prose,
    priority: v.optional(v.unknown()),
    dependsOn: v.optional(v.unknown()),
    dependencies: v.optional(v.unknown()),
    passes: v.nullish(v.boolean(), false),
  }),
);
const PLACE = ["userStories"];

/** ralph's `prd.json`: one story at a time, the lowest priority first. */
export const ralph: TaskSource = {
  matches: (path, read) => /\.json$/i.test(path) && /"userStories"\s*:/.test(textAt(read, path)),
  bundleOf: (path) => folderOf(path) || null,
  read: (paths, reading) => paths.flatMap((path) => readStories(path, reading)),
  marks(task, read): Mark[] {
    const file = parseJson(task.path, read);
    const stories = file.take(Stories, PLACE);
    const found = findAgain(stories, task);
    return found ? file.mark([...PLACE, stories.indexOf(found)], "passes", true, true) : [];
  },
};

function readStories(path: string, reading: Reading): SourceTask[] {
  const file = parseJson(path, reading.read);
  const stories = file.take(Stories, PLACE);
  refuseTwins(file, path, PLACE, stories);
  const goal = file.take(v.object({ description: Prose }), []).description || null;
  const context = [inFolder(folderOf(path), "progress.txt")].filter((each) => reading.read(each));
  const rankOf = (priority: unknown): number =>
    Number(/-?[\d.]+/.exec(String(priority))?.[0] ?? Number.MAX_SAFE_INTEGER);
  const ranked = stories.toSorted((a, b) => rankOf(a.priority) - rankOf(b.priority));
  // ralph has no dependencies, but tools that took over its file do.
  const toCome = new Set(stories.filter(({ passes }) => !passes).map(({ id }) => id));
  for (const story of ranked.filter(({ passes }) => !passes)) {
    toCome.delete(story.id);
    const later = [story.dependsOn, story.dependencies]
      .flat()
      .map(String)
      .find((id) => toCome.has(id));
    if (later === undefined) continue;
    const message = `${story.id} depends on ${later}, but only priority is read, and that puts it first. Change its priority.`;
    reading.warn({ path, line: file.lineAt([...PLACE, stories.indexOf(story)]), message });
  }
  const tasks = ranked.map(({ id, title, description, acceptanceCriteria, notes, passes }) => ({
    id: `${path}#${id}`,
    title,
    spec: path,
    description: sections({ "": description, "Acceptance criteria": acceptanceCriteria, Notes: notes }),
    files: filesInProse([title, description, acceptanceCriteria].join("\n")),
    done: passes,
    after: [],
    goal,
    context,
  }));
  return inSequence(tasks, reading);
}
