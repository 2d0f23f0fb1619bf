import { FinishError, type PullRequestOptions, type PullRequestText } from "@squad/project";
import { squadCommand } from "@squad/words";
import type { Handler } from "../../action.ts";
import { Refusal, UsageError } from "../../errors.ts";
import { type Block, command, good, strong } from "../../output/blocks.ts";
import { settingAside } from "../run/summary.ts";

type Options = PullRequestOptions & { pr?: boolean; apply?: boolean };

export const finish: Handler<Options> = async ({ args: [run], options, typed, project: open }) => {
  const { pr, apply, remote, base } = options;
  if (!pr && (apply || remote || base)) throw new UsageError("--apply, --remote and --base go with --pr. Add --pr.");
  const project = await open();
  if (!pr) {
    const text = await project.finish(run);
    const next = [
      "To push it and open a pull request: ",
      command(squadCommand("team", "finish", text.run, "--pr", "--apply")),
    ];
    return { data: text, view: () => [...textView(text), next] };
  }
  const plan = await project.planPullRequest(run, { remote, base });
  if (!apply) {
    const where = `${plan.branch} to ${plan.remote}, and open or update its pull request into ${plan.base ?? "the default branch"}`;
    const next = [`Nothing has been sent. To push ${where}:`, ["  ", command(squadCommand(...typed, "--apply"))]];
    return { data: { ...plan, applied: false }, view: () => [...textView(plan), ...next] };
  }
  const opened = await project.openPullRequest(plan).catch((error: unknown) => {
    const hasTried = error instanceof FinishError && (error.code === "gh-failed" || error.code === "push-failed");
    throw hasTried ? new Refusal(error.code, error.message) : error;
  });
  const done = good(
    `Pushed ${plan.branch} to ${plan.remote}, and ${opened.created ? "opened" : "updated"} ${opened.url}`,
  );
  return {
    data: { ...plan, applied: true, ...opened },
    view: () => [
      done,
      ...(plan.draft
        ? [["Before you pull it, set your copy of the draft aside: ", command(settingAside(plan.draft))]]
        : []),
      ["Once it is merged: ", command("squad team clean")],
    ],
  };
};

function textView({ title, body }: PullRequestText): Block[] {
  return [strong(title), "", ...body.split("\n")];
}
