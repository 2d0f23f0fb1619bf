import { messageOf } from "@squad/errors";
import type { Repository } from "@squad/git";
import { currentBranch, GitRemote, listBranchRefs, readRemotes } from "@squad/git/internal";
import { createMasker } from "@squad/mask";
import { supervise } from "@squad/processes";
import { shellCommand } from "@squad/words";
import * as v from "valibot";
import which from "which";
import type { Context } from "../context.ts";
import { uncommittedDrafts } from "../draft/uncommitted-drafts.ts";
import { findRun, repositoryAt, textOf } from "./describe-run.ts";
import { FinishError } from "./finish-error.ts";
import type { OpenedPullRequest, PullRequestOptions, PullRequestPlan } from "./part.ts";

const Found = v.pipe(v.string(), v.parseJson(), v.object({ url: v.string(), state: v.optional(v.string(), "OPEN") }));

export async function planPullRequest(
  context: Context,
  name: string | undefined,
  options: PullRequestOptions,
): Promise<PullRequestPlan> {
  const run = await findRun(context, name);
  const repository = await repositoryOf(context);
  const [refs, { urls, pushDefault }, current] = await Promise.all([
    listBranchRefs(repository),
    readRemotes(repository),
    currentBranch(repository),
  ]);
  const commit = refs.find(({ ref }) => ref === `refs/heads/${run.branch}`)?.commit;
  if (!commit)
    throw new FinishError("nothing-merged", `The branch ${run.branch} is gone, so there is nothing to offer.`);
  if (!run.tasks.some(({ state }) => state === "merged")) {
    throw new FinishError(
      "nothing-merged",
      `No task has merged into ${run.branch}. To go on with it: squad team run --resume`,
    );
  }
  const names = [...urls.keys()];
  const remote = options.remote ?? pushDefault ?? (names.length === 1 ? `${names[0]}` : "origin");
  if (!urls.has(remote)) {
    const fix =
      names.length > 0 ? `Name one with --remote: ${names.join(", ")}` : "Add one: git remote add origin <url>";
    throw new FinishError("no-remote", `This repository has no remote named ${remote}. ${fix}`);
  }
  const isOnRemote = (ref: string): boolean => ref.startsWith(`refs/remotes/${remote}/`);
  const holders = (await listBranchRefs(repository, run.base)).map(({ ref }) => ref);
  const isHome =
    current !== null &&
    !current.startsWith("squad/") &&
    holders.includes(`refs/heads/${current}`) &&
    refs.some(({ ref }) => ref === `refs/remotes/${remote}/${current}`) &&
    ownerOfFork(urls, remote) === null;
  if (refs.some(({ ref }) => isOnRemote(ref)) && !holders.some(isOnRemote))
    context.onWarning?.(
      `The run started from commits of yours that are not on ${remote}, so they are pushed along with it.`,
    );
  const base = options.base ?? (isHome ? current : null);
  const draft = await uncommittedDrafts(context, repository, run.targets);
  return { ...(await textOf(context, run)), remote, base, commit, ...(draft.length > 0 && { draft }) };
}

export async function openPullRequest(context: Context, plan: PullRequestPlan): Promise<OpenedPullRequest> {
  const { branch, commit, remote, base, title, body } = plan;
  const repository = await repositoryOf(context);
  const { mask } = createMasker({ environment: process.env });
  const program = await which("gh", { nothrow: true });
  if (!program) {
    throw new FinishError(
      "gh-missing",
      `Opening a pull request needs GitHub's gh, which is not on your PATH. Install it, and run: gh auth login\nTo only push the branch: ${shellCommand("git", "push", remote, branch)}`,
    );
  }
  const target = await GitRemote.open(repository, remote);
  if (!target) throw new FinishError("no-remote", `This repository has no remote named ${remote}.`);
  await target.push([{ ref: `refs/heads/${branch}`, commit }]).catch((error: unknown) => {
    throw new FinishError(
      "push-failed",
      mask(`${branch} could not be pushed to ${remote}, which is never forced.\n${messageOf(error)}`),
    );
  });

  const gh = async (args: string[], input?: string): Promise<{ ok: boolean; out: string; said: string }> => {
    let [out, said] = ["", ""];
    const env = { ...process.env, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", NO_COLOR: "1" };
    const { status } = await supervise(program, ["pr", ...args], {
      cwd: repository.folder,
      env,
      input,
      signal: context.signal,
      onStdout: (text) => {
        out += text;
      },
      onStderr: (text) => {
        said += text;
      },
    });
    return { ok: status === 0, out, said };
  };
  const failed = (said: string): FinishError =>
    new FinishError(
      "gh-failed",
      mask(`${branch} is pushed, but gh failed. Mend that, and run this again.\n${said.trim()}`),
    );
  const owner = ownerOfFork((await readRemotes(repository)).urls, remote);
  const head = owner ? `${owner}:${branch}` : branch;
  const text = ["--title", title, "--body-file", "-"];
  const found = v.safeParse(Found, (await gh(["view", head, "--json", "url,state"])).out);
  let url = found.success && found.output.state === "OPEN" ? found.output.url : undefined;
  if (!url) {
    const { ok, out, said } = await gh(["create", "--head", head, ...(base ? ["--base", base] : []), ...text], body);
    if (ok) return { url: out.trim().split("\n").at(-1) ?? "", created: true };
    url = /already exists:?\s+(http\S+)/.exec(said)?.[1];
    if (!url) throw failed(said);
  }
  const { ok, said } = await gh(["edit", url, ...text], body);
  if (!ok) throw failed(said);
  return { url, created: false };
}

/** `gh` opens a pull request in the remote named `upstream` if there is one, and must then be told whose branch it is. */
function ownerOfFork(urls: ReadonlyMap<string, string>, remote: string): string | null {
  const home = urls.get("upstream") ?? urls.get("github") ?? urls.get("origin");
  const [theirs, ours] = [home, urls.get(remote)].map((url) => repositoryAt(url ?? "")?.split("/")[0]);
  return theirs && ours && theirs !== ours ? ours : null;
}

async function repositoryOf(context: Context): Promise<Repository> {
  const repository = await context.repository();
  if (!repository) throw new FinishError("no-remote", `${context.layout.root} is in no git repository.`);
  return repository;
}
