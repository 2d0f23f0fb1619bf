import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { readSpec, type SpecContent } from "@squad/formats";
import { projectPath, readProjectText } from "../files/project-files.ts";
import { TeamError } from "../team-error.ts";
import type { FileTask } from "./file-task.ts";
import { listTasks } from "./list-tasks.ts";
import { readTaskList, taskWithoutBox } from "./task-list.ts";

const MARKDOWN = /\.(md|markdown)$/i;
const TASK_LIST = /(^|\/)tasks\.md$/i;
const NOT_A_TASK = /(^|\/)((readme|index|template|[^/]*[._-]template)\.\w+$|(templates|archive)\/)/i;
const DONE = /^(done|closed|completed?|implemented|shipped)$/i;

/** The tasks that a spec, a task list or a folder of them holds, or null if there is no such path. */
export async function readPathTasks(
  root: string,
  target: string,
  isSkipped: (task: FileTask) => boolean,
): Promise<FileTask[] | null> {
  const path = projectPath(root, target);
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isDirectory() && !MARKDOWN.test(path)) {
    throw new TeamError("no-such-target", `${path} is not Markdown. Name an epic, a spec, a folder or a tasks.md.`);
  }
  const files = stats.isDirectory() ? await specsIn(root, path) : [path];
  return files.flatMap((file) => {
    const text = readProjectText(root, file) ?? "";
    if (!TASK_LIST.test(file)) return [specTask(root, file, readSpec(text))];
    const tasks = listTasks(file, text, isSkipped);
    if (files.length === 1) refuseOtherStyles(file, text, tasks);
    return tasks;
  });
}

/** Any plan, even "nothing is open", would be a guess about a list that is written in some other way. */
function refuseOtherStyles(file: string, text: string, tasks: FileTask[]): void {
  const id = taskWithoutBox(text);
  if (id) {
    const fix = `Start each with a box, ticked if it is done: ### [ ] ${id}`;
    throw new TeamError("bad-input", `${file} has its tasks in headings with no boxes. ${fix}`);
  }
  if (tasks.length === 0 && readTaskList(text).length === 0) {
    const cause = /^\s*[-*] \[\]/m.test(text) ? ": [] lacks its space" : "";
    throw new TeamError(
      "bad-input",
      `${file} has no boxes${cause}. Write each task as a line like: - [ ] T001 Add src/a.ts`,
    );
  }
}

/** Whether the path is a spec that is not marked as done. */
export function isOpenSpec(root: string, path: string): boolean {
  const text = readProjectText(root, path);
  return text !== null && !isDone(path, readSpec(text));
}

/** A folder that has a task list stands for that list: its other files only describe the same work. */
async function specsIn(root: string, folder: string): Promise<string[]> {
  const { default: glob } = await import("fast-glob");
  const settings = { caseSensitiveMatch: false, followSymbolicLinks: false, ignore: ["**/node_modules/**"] };
  const found = await glob("**/*.{md,markdown}", { ...settings, cwd: join(root, folder) });
  const files = found.filter((file) => !NOT_A_TASK.test(file)).sort();
  const listed = files.filter((file) => TASK_LIST.test(file)).map((file) => file.slice(0, -"tasks.md".length));
  return files
    .filter((file) => TASK_LIST.test(file) || !listed.some((bundle) => file.startsWith(bundle)))
    .map((file) => posix.join(folder, file));
}

function specTask(root: string, path: string, content: SpecContent): FileTask {
  const title = content.title ?? posix.basename(path).replace(MARKDOWN, "");
  const after = content.dependsOn.map((written) => locateDependency(root, path, written) ?? written);
  return { id: path, title, spec: path, description: "", files: content.files, done: isDone(path, content), after };
}

function isDone(path: string, { frontMatter }: SpecContent): boolean {
  return Boolean(frontMatter.archived) || DONE.test(String(frontMatter.status)) || /(^|\/)archive\//i.test(path);
}

/** The spec that a `depends-on` entry names, from the root or from beside the spec, with or without `.md`. */
export function locateDependency(root: string, spec: string, written: string): string | null {
  const name = written.replaceAll("\\", "/").replace(/#.*$/, "");
  const paths = [posix.join(".", name), posix.join(posix.dirname(spec), name)].flatMap((path) => [path, `${path}.md`]);
  const exists = (path: string): boolean => statSync(join(root, path), { throwIfNoEntry: false })?.isFile() === true;
  return paths.find((path) => !path.startsWith("../") && MARKDOWN.test(path) && exists(path)) ?? null;
}
