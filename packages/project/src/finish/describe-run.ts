import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isSquadError } from "@squad/errors";
import { decode, readFileTasks, type SourceTask } from "@squad/formats/internal";
import { listBranchRefs, readRemotes } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import { folderOf, inFolder, nameOf } from "@squad/paths";
import type { RunState } from "@squad/run";
import { some } from "@squad/words";
import type { Context } from "../context.ts";
import { FinishError } from "./finish-error.ts";
import type { PullRequestText } from "./part.ts";
import { pullRequestBody } from "./pull-request-body.ts";

type Issue = NonNullable<SourceTask["issue"]>;

const LONGEST_TITLE = 120;
const KIND_OF_DOCUMENT =
  /^(?:(?:feature )?spec(?:ification)?|tasks?(?: list)?|(?:implementation )?plan|requirements(?: document)?|proposal)\s*(?:[:–—-]\s*|$)/i;

export async function describeRun(context: Context, name: string | undefined): Promise<PullRequestText> {
  return textOf(context, await findRun(context, name));
}

export async function findRun(context: Context, name: string | undefined): Promise<RunState> {
  const runs = await context.project().runs();
  const found = runs.find(({ state }) => name === undefined || name === state.name || name === state.branch);
  if (found?.status === "running" || found?.status === "paused")
    context.onWarning?.(`The run ${found.state.name} is still under way, so this is only what it has done so far.`);
  if (found) return found.state;
  const known =
    runs.length > 0
      ? `The runs are ${some(
          runs.map(({ state }) => state.name),
          8,
        )}.`
      : "Start one with: squad team run";
  throw new FinishError("no-such-run", `There is no run${name === undefined ? "" : ` named ${name}`}. ${known}`);
}

export async function textOf(context: Context, run: RunState): Promise<PullRequestText> {
  const { mask } = createMasker({ environment: process.env });
  const title = [...(await titleOf(context, run)).replace(/\s+/g, " ").trim()].slice(0, LONGEST_TITLE).join("");
  const repository = await context.repository();
  const remotes = repository ? [...(await readRemotes(repository)).urls.values()] : [];
  const closes = closedIssues(context, run).map((issue) => referenceTo(issue, remotes));
  const refs = repository ? await listBranchRefs(repository) : [];
  const hasMoved = refs.some(({ ref, commit }) => ref === `refs/heads/${run.branch}` && commit !== run.tip);
  if (hasMoved) context.onWarning?.(`${run.branch} has moved since the run, and the text does not describe that.`);
  return {
    run: run.name,
    branch: run.branch,
    title: mask(title),
    body: mask(pullRequestBody(run, { isVerified: !hasMoved && (await isTipVerified(context, run)), closes })),
  };
}

/** A run can be resumed with or without a verify command, so only its log says what held for the last merge. */
async function isTipVerified(context: Context, { name, cursor, tip }: RunState): Promise<boolean> {
  let [verifies, verifiedTip] = [false, ""];
  for await (const events of context.project().followRun(name)) {
    for (const event of events.filter(({ seq }) => seq <= cursor)) {
      if (event.type === "started") verifies = event.rules.verifies;
      if (event.type === "merged" && verifies) verifiedTip = event.tip;
    }
    if ((events.at(-1)?.seq ?? 0) >= cursor) break;
  }
  return verifiedTip === tip;
}

/** The one task's title, else the epic's, else the heading of the spec, else the run's name. */
async function titleOf(context: Context, { name, targets, tasks }: RunState): Promise<string> {
  const [target = ""] = targets;
  if (tasks.length === 1 && tasks[0]) return tasks[0].title;
  const folder = nameOf(target).toLowerCase() === "tasks.md" ? folderOf(target) : target;
  const documents = [...["spec.md", "proposal.md", "tasks.md"].map((file) => inFolder(folder, file)), target];
  const headings = documents.flatMap((path) => {
    const bytes = /\.md$/i.test(path) ? readFile(context, path) : null;
    return (bytes && /^# +(.+)/m.exec(decode(bytes))?.[1]?.trim().replace(KIND_OF_DOCUMENT, "")) || [];
  });
  const team = await context.project().team();
  const epic = await team.tasks.show(target).then(
    ({ title }) => title,
    (error: unknown) => (isSquadError(error) ? undefined : Promise.reject(error)),
  );
  const words = name.replace(/^\d+-/, "").replaceAll("-", " ");
  return (targets.length === 1 && (epic ?? headings[0])) || words.charAt(0).toUpperCase() + words.slice(1);
}

function closedIssues(context: Context, { tasks }: RunState): Issue[] {
  const merged = new Set(tasks.filter(({ state }) => state === "merged").map(({ id }) => id));
  const files = new Set([...merged].flatMap((id) => /^(.+\.json)#\d+$/i.exec(id)?.[1] ?? []));
  const reading = {
    read: (path: string): Buffer | null => readFile(context, path),
    list: (): string[] => [],
    warn(): void {},
  };
  return [...files].flatMap((path) => {
    try {
      return readFileTasks(path, { ...reading, isSkipped: () => false, isOneTask: () => false }).flatMap(
        ({ id, issue }) => (issue && merged.has(id) ? issue : []),
      );
    } catch (error) {
      if (!isSquadError(error)) throw error;
      context.onWarning?.(`${path} cannot be read, so any issues in it are not closed.`);
      return [];
    }
  });
}

/** A bare number would close the wrong issue if the list came from another repository. */
function referenceTo({ number, url }: Issue, remotes: readonly string[]): string {
  const home = /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/issues\/\d+/.exec(url ?? "")?.[1];
  const hosted = remotes.flatMap((remote) => repositoryAt(remote) ?? []);
  const isElsewhere = home && hosted.length > 0 && !hosted.includes(home.toLowerCase());
  return `${isElsewhere ? home : ""}#${number}`;
}

/** The `owner/name` in a remote's address, in lower case. Null for a folder. */
export function repositoryAt(url: string): string | null {
  const path = /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/]{2,}:(?!\/\/))(.*)/.exec(url)?.[1];
  return /[^/]+\/[^/]+$/.exec(path?.replace(/(\.git)?\/?$/, "").toLowerCase() ?? "")?.[0] ?? null;
}

function readFile({ layout }: Context, path: string): Buffer | null {
  try {
    return statSync(join(layout.root, path)).isFile() ? readFileSync(join(layout.root, path)) : null;
  } catch {
    return null;
  }
}
