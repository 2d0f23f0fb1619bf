import { readStatus } from "../assess/read-status.ts";
import { classifyStatus } from "../assess/status.ts";
import { readFrontMatter, textOf } from "../markdown/front-matter.ts";
import { lineStartsOf } from "../markdown/markdown.ts";
import { valueMark } from "./field-marks.ts";
import { lineOf, type Mark, type Reading, type SourceTask, textAt } from "./task-source.ts";

export const STATUS_TASK = "status";

const DECLARED = /^status *[:=][ \t]*["']?([^\r\n"'#]*[^\s"'#])/dim;

/** A list whose tasks are all done is still open while its status says so. This task stands for what is left. */
export function statusTask(path: string, done: SourceTask[], { read, warn }: Reading): SourceTask[] {
  const text = textAt(read, path);
  const declared = textOf(readFrontMatter(text).frontMatter, "status");
  const [status = "", line = 1] = readStatus(text, declared) ?? [];
  if (!["active", "waiting"].includes(classifyStatus(status) ?? "")) return [];
  const message = `Every task is done, but the status is "${status}", so a last check is planned. Write done if nothing is left.`;
  warn({ path, line: declared === null ? line : lineOf(text, DECLARED), message });
  return [
    {
      id: `${path}#${STATUS_TASK}`,
      // A run lets a task that verifies end with no change.
      title: "Verify that the work is finished",
      spec: path,
      description: `Every task of ${path} is marked done, but its status is "${status}".\nDo whatever is still missing.`,
      files: [],
      done: false,
      after: done.map(({ id }) => id),
      group: null,
    },
  ];
}

/** The value of the list's own status. */
export function statusMarks(path: string, text: string): Mark[] {
  const { frontMatter, bodyStart } = readFrontMatter(text);
  if (textOf(frontMatter, "status") !== null)
    return valueMark(path, STATUS_TASK, text.slice(0, bodyStart), DECLARED, "done");
  const [status, line = 1] = readStatus(text, null) ?? [];
  if (!status) return [];
  // The status was read without the marks of emphasis and code that may stand in it.
  const spelt = Array.from(status, (sign) => (/\s/.test(sign) ? "\\s" : `\\u{${sign.codePointAt(0)?.toString(16)}}`));
  const pattern = new RegExp(`(${spelt.join("[*_`]*")})`, "dgu");
  pattern.lastIndex = lineStartsOf(text)[line - 1] ?? 0;
  return valueMark(path, STATUS_TASK, text, pattern, /^\p{Ll}/u.test(status) ? "done" : "Done");
}
