import { folderOf, inFolder, nameOf } from "@squad/paths";
import { memoize } from "../collections.ts";
import { readSpec } from "../markdown/read-spec.ts";
import { epicsBeside } from "./bmad-epics.ts";
import { findSprint, readSprint, SPRINT_FILE, sprintMarks, statusMark, storyFileOf } from "./bmad-sprint.ts";
import { byNumbers, valueMark } from "./field-marks.ts";
import { isDoneStatus } from "./finished.ts";
import {
  inSequence,
  lineOf,
  type Mark,
  type Reading,
  type SourceTask,
  type TaskSource,
  textAt,
} from "./task-source.ts";

const STORY_NAME = /^(?:story[-_ ]?)?(\d+[a-z]?)[-._](\d+[a-z]?)\b.*\.md$/i;
const STATUS = /^(?:#+ *status[: ]*\s+|[>*_ -]*status[*_ ]*:[*_ ]*)["'*]*([^\r\n<#*"']*[^\s<#*"'])/dim;
const EMPTY_LABEL = /^[>*_ -]*status[*_ ]*:[*_]*[ \t]*["']?()/dim;
const STATUS_HEADING = /^#+ *status[: ]*$()/dim;
const FINISHED = /^(?:(?:ready.for.|in.|code.)?review|removed|skipped)/i;
const PUT_OFF = /^(?:deferred|postponed|on.hold)/i;
const OPEN = /^(?:backlog|ready|in.progress|draft|contexted|approved|todo|pending|blocked)/i;

/** BMAD's stories, by `sprint-status.yaml` where there is one. A story that is in review needs no more work. */
export const bmad: TaskSource = {
  matches: (path, read) =>
    SPRINT_FILE.test(path) ||
    (/\.md$/i.test(path) &&
      ((STORY_NAME.test(nameOf(path)) && /^# +\W*story\b/im.test(textAt(read, path))) ||
        findSprint(path, read) !== null)),
  bundleOf: (path) =>
    SPRINT_FILE.test(path)
      ? (/^(.*_bmad-output)\//.exec(path)?.[1] ?? folderOf(path))
      : /stories$/i.test(folderOf(path))
        ? folderOf(path)
        : null,
  read(paths, reading): SourceTask[] {
    const sprints = paths.filter((path) => SPRINT_FILE.test(path));
    if (sprints.length > 0) return sprints.flatMap((path) => inSequence(storiesOfSprint(path, reading), reading));
    const sprintAt = memoize((path: string) => readSprint(path, reading.read));
    const stories = paths.toSorted(byNumbers).map((path) => {
      const sprint = findSprint(path, reading.read);
      const listed = sprint ? sprintAt(sprint).stories.get(keyOf(path)) : undefined;
      const status = listed ?? STATUS.exec(textAt(reading.read, path))?.[1] ?? "";
      if (sprint && listed !== undefined) checkStatus(status, keyOf(path), sprint, `${keyOf(path)}:`, reading);
      else checkStatus(status, keyOf(path), path, /^[#>*_ -]*status/im, reading);
      return storyOfFile(path, status, reading);
    });
    return inSequence(stories, reading);
  },
  marks({ path, own }, read, now): Mark[] {
    if (own !== null) return sprintMarks(path, own, isFinished, read, now);
    const text = textAt(read, path);
    const sprint = findSprint(path, read);
    const status = STATUS.exec(text)?.[1] ?? "";
    // Before it had a sprint file, BMAD wrote its statuses as words.
    const review = sprint || /^[a-z]/.test(status) ? "review" : "Ready for Review";
    const inStory = storyMarks(path, text, isFinished(status) ? null : review);
    return [...inStory, ...(sprint ? sprintMarks(sprint, keyOf(path), isFinished, read, now) : [])];
  },
};

function storiesOfSprint(path: string, reading: Reading): SourceTask[] {
  const sprint = readSprint(path, reading.read);
  const epics = epicsBeside(folderOf(path), reading);
  const beside = reading.list(folderOf(path)).map((name) => inFolder(folderOf(path), name));
  return [...sprint.stories].map(([key, status]) => {
    checkStatus(status, key, path, `${key}:`, reading);
    const [, epic, number] = STORY_NAME.exec(`${key}.md`) ?? [];
    const planned = epics.get(`${epic}.${number}`);
    const about = {
      group: epic ? `${path}#epic-${epic}` : null,
      goal: epics.get(epic ?? "")?.text ?? null,
      // BMAD's build step writes its plan for a story under a name of its own.
      context: [
        ...(planned ? [planned.path] : []),
        ...beside.filter((file) => nameOf(file).startsWith(`spec-${epic}-${number}-`)),
      ],
    };
    const file = storyFileOf(path, sprint, key, reading.read);
    if (file) return { ...storyOfFile(file, status, reading), ...about };
    const title = planned?.title ?? key.replace(/^[\w.]+-\d\w*-/, "").replaceAll("-", " ");
    const state = { done: isFinished(status), deferred: PUT_OFF.test(status) };
    return {
      id: `${path}#${key}`,
      title,
      spec: path,
      description: planned?.text ?? "",
      files: [],
      after: [],
      ...state,
      ...about,
    };
  });
}

function checkStatus(status: string, key: string, path: string, place: RegExp | string, { read, warn }: Reading): void {
  const words = status.replace(/^\P{L}+/u, "");
  if (isFinished(status) || PUT_OFF.test(status) || OPEN.test(words)) return;
  const cause = status ? `BMAD has no status "${status}", so ${key}` : `${key} has no status, so it`;
  warn({
    path,
    line: lineOf(textAt(read, path), place),
    message: `${cause} is planned. Write done if it needs no work.`,
  });
}

/** The story's own status. Where that is empty or missing, the place that BMAD's template has for it. */
function storyMarks(path: string, text: string, done: string | null): Mark[] {
  const label = [STATUS, EMPTY_LABEL].find((pattern) => pattern.test(text));
  if (label) return statusMark(path, text, label, done);
  const gap = (/\r\n?|\n/.exec(text)?.[0] ?? "\n").repeat(2);
  return STATUS_HEADING.test(text)
    ? valueMark(path, "new status", text, STATUS_HEADING, `${gap}${done}`)
    : valueMark(path, "new status", text, /^# .*()/dm, `${gap}Status: ${done}`);
}

function storyOfFile(path: string, status: string, { read }: Reading): SourceTask {
  const { title, files } = readSpec(textAt(read, path));
  const epic = STORY_NAME.exec(nameOf(path))?.[1];
  const state = { done: isFinished(status), deferred: PUT_OFF.test(status) };
  const group = epic ? `${folderOf(path)}#epic-${epic}` : null;
  return { id: path, title: title ?? keyOf(path), spec: path, description: "", files, after: [], ...state, group };
}

function isFinished(status: string): boolean {
  const words = status.replace(/^\P{L}+/u, "");
  return FINISHED.test(words) || isDoneStatus(words);
}

function keyOf(path: string): string {
  return nameOf(path).replace(/\.md$/i, "");
}
