import { messageOf } from "@squad/errors";
import { folderOf, inFolder, nameOf } from "@squad/paths";
import { FAILSAFE_SCHEMA, load, YAMLException } from "js-yaml";
import { valueMark } from "./field-marks.ts";
import { type Mark, type ReadFile, SourceError, textAt } from "./task-source.ts";

export const SPRINT_FILE = /(^|\/)sprint-status[^/]*\.ya?ml$/i;
const NOT_A_STORY = /^epic-[^-]+$|^epic-\d+-\d+$|retrospective$|^epic-.*-retro/i;

const UPDATED = /^last_updated: *["']?((?:\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4})(?: \d\d:\d\d)?)/dm;

interface Sprint {
  /** Each story's status by its key, in the file's order. */
  stories: Map<string, string>;
  location: string;
}

export function parseYaml(path: string, text: string): unknown {
  try {
    return load(text, { schema: FAILSAFE_SCHEMA, json: true });
  } catch (error) {
    const line = error instanceof YAMLException ? (error.mark?.line ?? 0) + 1 : 1;
    throw new SourceError(
      "bad-input",
      `${path}:${line}: This is not valid YAML (${error instanceof YAMLException ? error.reason : messageOf(error)}). Mend it there.`,
    );
  }
}

export function readSprint(path: string, read: ReadFile): Sprint {
  // BMAD's template has `story_location: {project-root}/docs`, which is not YAML.
  const text = textAt(read, path).replace(/^(story_location:[ "']*)\{project.root\}\/?/m, "$1");
  const content: Record<string, unknown> = Object(parseYaml(path, text));
  const statuses = content.development_status;
  if (typeof statuses !== "object" || statuses === null || Array.isArray(statuses)) {
    throw new SourceError(
      "bad-input",
      `${path} has no development_status map. Give each story a line there: 1-1-login: backlog`,
    );
  }
  const entries = Object.entries(statuses).filter(([key]) => !NOT_A_STORY.test(key));
  const stories = entries.map(
    ([key, value]) => [key, String((value instanceof Object ? Object(value).status : value) ?? "")] as const,
  );
  return { stories: new Map(stories), location: String(content.story_location ?? "").replace(/^\.\/|\/$/g, "") };
}

/** The sprint file that lists a story's file. */
export function findSprint(story: string, read: ReadFile): string | null {
  const above = folderOf(folderOf(story));
  const folders = [
    folderOf(story),
    above,
    inFolder(above, "sprint-artifacts"),
    inFolder(above, "implementation-artifacts"),
  ];
  const line = lineFor(nameOf(story).replace(/\.md$/i, ""));
  const paths = folders.flatMap((folder) =>
    ["yaml", "yml"].map((ending) => inFolder(folder, `sprint-status.${ending}`)),
  );
  return paths.find((path) => read(path) && line.test(textAt(read, path))) ?? null;
}

export function storyFileOf(path: string, { location }: Sprint, key: string, read: ReadFile): string | null {
  const folders = [folderOf(path), inFolder(folderOf(path), "stories"), location];
  return (
    folders
      .map((folder) => inFolder(folder, `${key}.md`))
      .find((file) => read(file) && findSprint(file, read) === path) ?? null
  );
}

export function sprintMarks(
  path: string,
  key: string,
  isFinished: (status: string) => boolean,
  read: ReadFile,
  now: Date,
): Mark[] {
  const text = textAt(read, path);
  const status = lineFor(key).exec(text)?.[1];
  if (status === undefined) return [];
  const stays = isFinished(status);
  const updated = stampLike(UPDATED.exec(text)?.[1] ?? "", now);
  return [
    ...statusMark(path, text, lineFor(key), stays ? null : "review"),
    ...valueMark(path, "updated", text, UPDATED, stays ? null : updated),
  ];
}

/** BMAD writes `03-14-2026 09:30`, and earlier wrote the year first. */
function stampLike(old: string, now: Date): string {
  const iso = now.toISOString();
  const date = /^\d{4}/.test(old) ? iso.slice(0, 10) : `${iso.slice(5, 10)}-${iso.slice(0, 4)}`;
  return old.length > 10 ? `${date} ${iso.slice(11, 16)}` : date;
}

/** The first group of `pattern` with the spaces before it, since an empty value has none or too few. */
export function statusMark(path: string, text: string, pattern: RegExp, done: string | null): Mark[] {
  return valueMark(path, "status", text, pattern, done).map((mark) => {
    const before = text.slice(Math.max(0, mark.start - 100), mark.start);
    const gap = /(?<=:|:\*\*)[ \t]*$/.exec(before)?.[0];
    if (gap === undefined || done === null) return { ...mark, start: mark.start - (gap?.length ?? 0) };
    const isBeforeComment = mark.start === mark.end && text[mark.end] === "#";
    return { ...mark, start: mark.start - gap.length, done: `${gap || " "}${done}${isBeforeComment ? " " : ""}` };
  });
}

function lineFor(key: string): RegExp {
  const escaped = key.replace(/[^\p{L}\p{N}_-]/gu, (sign) => `[\\u{${sign.codePointAt(0)?.toString(16)}}]`);
  const nested = String.raw`(?:\s*[\r\n](?:[ \t]{3,}.*[\r\n]+)*?[ \t]{3,}status:)?`;
  return new RegExp(String.raw`^[ \t]+["']?${escaped}["']?:${nested}[ \t]*["']?((?:[^\r\n#"']*[^\s#"'])?)`, "dmu");
}
