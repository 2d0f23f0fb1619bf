import { folderOf, inFolder, nameOf } from "@squad/paths";
import { groupBy, memoize } from "../collections.ts";
import { doneStatus } from "../conventions/backlog.ts";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { listOf, valueMark } from "./field-marks.ts";
import { isClosedFile } from "./finished.ts";
import {
  lineOf,
  type Mark,
  priorityOf,
  type ReadFile,
  type Reading,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";

const TASK_FILE = /(^|\/)tasks\/[a-z][\w-]*?-\d[\d.]*(?:[ -][^/]*)?\.md$/i;

/** Backlog.md's `backlog/tasks/task-12 - Title.md`. */
export const backlog: TaskSource = {
  matches: (path, read) =>
    TASK_FILE.test(path) &&
    (/(^|\/)\.?backlog\/tasks\//i.test(path) || (path.includes(" - ") && /^id:/m.test(textAt(read, path)))),
  bundleOf: (path) => homeOf(path) || folderOf(path),
  read(paths, reading): SourceTask[] {
    const filesIn = memoize((folder: string) =>
      groupBy(
        reading.list(folder).filter((name) => /\.md$/i.test(name)),
        numberOf,
      ),
    );
    const doneIn = memoize((home: string) => statusOfDone(home, reading.read));
    return paths.map((path) => readTask(path, filesIn, doneIn(homeOf(path)), reading));
  },
  marks({ path }, read, now): Mark[] {
    const whole = textAt(read, path);
    const text = whole.slice(0, readFrontMatter(whole).bodyStart);
    const status = statusOfDone(homeOf(path), read);
    const end = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    const updated = `updated_date: '${now.toISOString().slice(0, 16).replace("T", " ")}'${end}`;
    const field = (key: string, line: RegExp, after: RegExp, done: string): Mark[] =>
      valueMark(path, key, text, [line, after].find((each) => each.test(text)) ?? /[\r\n]()---\s*$/d, done);
    const written = /^[\p{L}\p{N} ]+$/u.test(status) ? status : JSON.stringify(status);
    return [
      ...field("status", /^(status:.*(?:\r\n?|\n))/dim, /^id:.*(?:\r\n?|\n)()/dm, `status: ${written}${end}`),
      ...field("updated", /^(updated_date:.*(?:\r\n?|\n))/dm, /^created_date:.*(?:\r\n?|\n)()/dm, updated),
    ];
  },
};

function readTask(
  path: string,
  filesIn: (folder: string) => Map<string, string[]>,
  terminal: string,
  reading: Reading,
): SourceTask {
  const text = textAt(reading.read, path);
  const { frontMatter, files, title } = readSpec(text);
  const status = textOf(frontMatter, "status") ?? "";
  const done = status.toLowerCase() === terminal.toLowerCase() || isClosedFile(path, reading);
  const find = (id: string, folder: string): string[] => {
    const names = filesIn(inFolder(homeOf(path), folder)).get(numberOf(id)) ?? [];
    // A project that changes its prefix keeps the numbers, and old files keep the old prefix.
    const prefix = id.replace(/\d.*/, "").toLowerCase();
    const exact = names.filter((name) => name.toLowerCase().startsWith(prefix));
    return (exact.length > 0 ? exact : names).map((name) => inFolder(homeOf(path), `${folder}/${name}`));
  };
  const after = listOf(frontMatter.dependencies).flatMap((id) => {
    const found = find(id, "tasks");
    if (
      !done &&
      found.length === 0 &&
      ["completed", "archive/tasks"].every((folder) => find(id, folder).length === 0)
    ) {
      const message = `It depends on ${id}, which is not among the tasks. That is taken as done.`;
      reading.warn({ path, line: lineOf(text, /^dependencies/m), message });
    }
    return found.filter((other) => other !== path);
  });
  const [parent = null] = listOf(frontMatter.parent_task_id ?? frontMatter.parent).flatMap((id) => find(id, "tasks"));
  const modified = listOf(frontMatter.modified_files);
  const cited = [...listOf(frontMatter.documentation), ...listOf(frontMatter.references)].filter((file) =>
    reading.read(file),
  );
  return {
    id: path,
    title: title ?? nameOf(path).replace(/\.md$/i, ""),
    spec: path,
    description: "",
    files: modified.length > 0 ? modified : files,
    done,
    after,
    group: parent,
    goal: parent && textOf(readFrontMatter(textAt(reading.read, parent)).frontMatter, "title"),
    context: parent ? [parent, ...cited] : cited,
    priority: priorityOf(frontMatter.priority),
  };
}

function homeOf(path: string): string {
  return folderOf(folderOf(path));
}

/** `12.1` of `TASK-012.01`. */
function numberOf(id: string): string {
  return (/\d+(?:\.\d+)*/.exec(id)?.[0] ?? id).replace(/(?<!\d)0+(?=\d)/g, "");
}

function statusOfDone(home: string, read: ReadFile): string {
  return doneStatus(home, (path) => textAt(read, path));
}
