import { folderOf, inFolder } from "@squad/paths";
import * as v from "valibot";
import { Id, type JsonFile, Prose, parseJson, refuseTwins, sections } from "./json-file.ts";
import {
  findAgain,
  type Mark,
  priorityOf,
  type ReadFile,
  type Reading,
  SourceError,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";
import { filesInProse } from "./task-text.ts";

const Status = v.pipe(v.nullish(v.string(), "pending"), v.trim(), v.toLowerCase());
const Subtask = v.object({ title: Prose, description: Prose, details: Prose, testStrategy: Prose, status: Status });
const Tasks = v.array(
  v.object({
    ...Subtask.entries,
    id: Id,
    title: v.pipe(v.string(), v.trim()),
    priority: v.optional(v.unknown()),
    dependencies: v.nullish(v.array(Id), []),
    subtasks: v.nullish(
      v.array(
        v.union([
          Subtask,
          v.pipe(
            v.string(),
            v.transform((title) => v.parse(Subtask, { title })),
          ),
        ]),
      ),
      [],
    ),
  }),
);
const FINISHED = ["done", "completed", "cancelled", "canceled"];

/** Task Master's `tasks.json`, with tags or without. */
export const taskMaster: TaskSource = {
  matches: (path, read) =>
    /(^|\/)\.taskmaster\/tasks\/tasks\.json$/i.test(path) ||
    (/\.json$/i.test(path) &&
      [/"tasks"\s*:\s*\[/, /"title"/, /"status"/, /"dependencies"/].every((sign) => sign.test(textAt(read, path)))),
  bundleOf: (path) => /^(.*\.taskmaster)\//.exec(path)?.[1] ?? (folderOf(path) || null),
  read: (paths, reading) => paths.flatMap((path) => readTag(path, reading)),
  marks(task, read, now): Mark[] {
    const file = parseJson(task.path, read);
    // The current tag is often not committed, so a checkout may not know it.
    const tags = placesOfTags(file, currentTag(task.path, read)).map((place) => ({
      place,
      tasks: file.take(Tasks, place),
    }));
    const tag = tags.find(({ tasks }) => tasks.some(({ title }) => title === task.title)) ?? tags[0];
    const found = tag && findAgain(tag.tasks, task);
    if (!found) return [];
    const place = [...tag.place, tag.tasks.indexOf(found)];
    const subtasks = found.subtasks.flatMap(({ status }, index) =>
      file
        .mark([...place, "subtasks", index], "status", "done", false)
        .map((mark) => (FINISHED.includes(status) ? { ...mark, done: null } : mark)),
    );
    return [
      ...file.mark(place, "status", "done", true),
      ...file.mark(place, "updatedAt", now.toISOString(), false),
      ...subtasks,
    ];
  },
};

function readTag(path: string, { read, warn }: Reading): SourceTask[] {
  const file = parseJson(path, read);
  const tag = currentTag(path, read);
  const places = placesOfTags(file, tag);
  const [place] = places;
  if (!place) throw new SourceError("bad-input", `${path} has no "tasks" list, at its top or under a tag.`);
  if (places.length > 1 && place[0] !== tag) {
    const fix = `Choose one: task-master use-tag ${place[0]}`;
    throw new SourceError("bad-input", `${path} has several tags, and not the current one, ${tag}. ${fix}`);
  }
  const tasks = file.take(Tasks, place);
  refuseTwins(file, path, place, tasks);
  const ids = new Set(tasks.map(({ id }) => id));
  return tasks.map((task, index) => {
    const { id, title, description, details, testStrategy, status } = task;
    const done = FINISHED.includes(status);
    // `3.2` is a subtask of task 3.
    const named = task.dependencies.map((other) => (ids.has(other) ? other : other.replace(/\..*/, "")));
    for (const other of done ? [] : named.filter((each) => !ids.has(each))) {
      warn({
        path,
        line: file.lineAt([...place, index, "dependencies"]),
        message: `Task ${id} depends on ${other}, which is not in the list.`,
      });
    }
    const steps = task.subtasks.map((step) =>
      [`### ${step.title} (${step.status})`, step.description, step.details, step.testStrategy]
        .filter(Boolean)
        .join("\n"),
    );
    return {
      id: `${path}#${id}`,
      title,
      spec: path,
      description: sections({
        "": description,
        Details: details,
        "Test strategy": testStrategy,
        Subtasks: steps.join("\n\n"),
      }),
      files: filesInProse([title, description, details, ...steps].join("\n")),
      done,
      deferred: status === "deferred",
      after: [...new Set(named)].filter((other) => ids.has(other) && other !== id).map((other) => `${path}#${other}`),
      priority: priorityOf(task.priority),
    };
  });
}

/** Where the lists of tasks are, that of the current tag first. */
function placesOfTags({ value }: JsonFile, current: string): string[][] {
  if (Array.isArray(Object(value).tasks)) return [["tasks"]];
  const tags = Object.entries(Object(value)).flatMap(([tag, content]) =>
    Array.isArray(Object(content).tasks) ? tag : [],
  );
  return tags.sort((a, b) => Number(b === current) - Number(a === current)).map((tag) => [tag, "tasks"]);
}

function currentTag(path: string, read: ReadFile): string {
  const home = folderOf(folderOf(path));
  const setting = (name: string): Record<string, unknown> => {
    const found = [inFolder(home, name), inFolder(home, `.taskmaster/${name}`)].find(
      (each) => /\.taskmaster\//.test(each) && read(each),
    );
    return found ? Object(parseJson(found, read).value) : {};
  };
  return String(setting("state.json").currentTag || Object(setting("config.json").global).defaultTag || "master");
}
