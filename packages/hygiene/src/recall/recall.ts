import type { SpecStore } from "@squad/registry";
import { sha256 } from "../files.ts";
import type { Survey } from "../survey.ts";
import type { Testimony } from "./observations.ts";

declare const SOURCE_ID: string;

// Holds the key, and then a hash of the numbered parts.
const LABEL = "label";
// MySQL refuses a statement over its max_allowed_packet, which may be as low as 4 MB.
const PART_LENGTH = 500_000;

/**
 * The last answer to `question`, if nothing that it rests on has changed; else a new one. `work` may know only the
 * question and the survey, and must reach the disk, git and the clock through `survey.world`.
 */
export async function recall<Answer>(
  survey: Survey,
  name: string,
  question: unknown,
  work: () => Promise<Answer>,
): Promise<Answer> {
  const { store, warnings } = survey.workspace;
  const { observations } = survey.world;
  const kind = `answer-${name}`;
  const key = await keyOf(survey, question);
  const stored = await store.readCache(kind);
  const text = textFor(key, stored);
  if (text) {
    const [testimony, answer]: [Testimony, Answer] = JSON.parse(text);
    if (await observations.confirm(testimony)) return answer;
  }
  const old = [...stored.keys()];
  stored.clear();
  const answer = await work();
  // A stored answer would not repeat its warnings.
  const testimony = warnings.size === 0 && (await observations.testify());
  if (testimony) await replace(store, kind, key, JSON.stringify([testimony, answer]), old);
  return answer;
}

/** All that a survey starts from. */
async function keyOf({ workspace, roots, specs, statuses, past }: Survey, question: unknown): Promise<string> {
  const code = [SOURCE_ID, process.version];
  const git = [await workspace.repository(), await past.head()];
  const project = [workspace.root, workspace.settings, { ...roots, aliases: [...roots.aliases] }];
  return [
    JSON.stringify([code, question, project, git]),
    specs
      .map(({ path, sha256, mtime, title, lifecycle }) => `${path}\0${sha256}${mtime}${lifecycle}${title}`)
      .join("\0"),
    [...(statuses?.keys() ?? [])].join("\0"),
    [...(statuses?.values() ?? [])].join(),
  ]
    .map(sha256)
    .join("");
}

/** Null if the parts answer something else, or are not as they were written. */
function textFor(key: string, stored: Map<string, string>): string | null {
  const label = stored.get(LABEL);
  if (!label?.startsWith(key)) return null;
  const text = Array.from({ length: stored.size - 1 }, (_, part) => stored.get(`${part}`)).join("");
  return label === key + sha256(text) ? text : null;
}

function replace(store: SpecStore, kind: string, key: string, json: string, old: string[]): Promise<void> {
  const put = new Map<string, string>();
  for (let start = 0; start < json.length; ) {
    // A cut at a comma leaves every character whole.
    const comma = json.indexOf(",", start + PART_LENGTH);
    const end = comma < 0 ? json.length : comma;
    put.set(`${put.size}`, json.slice(start, end));
    start = end;
  }
  put.set(LABEL, key + sha256(json));
  return store.writeCache(
    kind,
    put,
    old.filter((part) => !put.has(part)),
  );
}
