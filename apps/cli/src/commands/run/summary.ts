import type { RunState } from "@squad/run";
import type { RunResult, TaskOutcome } from "@squad/team";
import { count, shellCommand, shortener, some, squadCommand } from "@squad/words";
import { type Block, bad, caution, command, good } from "../../output/blocks.ts";
import { needLines } from "./needs.ts";
import { spent } from "./spent.ts";

const MOST_SHOWN = 10;

export function summary(
  { branch, base, tasks, interrupted, followUps, draft }: RunResult,
  typed: string[],
  run: RunState | undefined,
): Block[] {
  if (tasks.length === 0) return [["There is no open task to run. To see all tasks: ", command("squad task list")]];
  const short = shortener(tasks.map(({ id }) => id));
  const having = (status: TaskOutcome["status"]): TaskOutcome[] => tasks.filter((task) => task.status === status);
  const [merged, failed, blocked] = [having("merged"), having("failed"), having("blocked")];
  const drifted = merged.filter(({ drift }) => drift.length > 0);
  const needs = blocked
    .filter(({ cause }) => cause === "question" || cause === "review")
    .slice(0, MOST_SHOWN)
    .flatMap(({ id, question }) => needLines({ state: question === null ? "review" : "asking", question }, short(id)));
  const blocks: Block[] = [
    ...failed.flatMap(({ id, cause, reason, branch: kept, log }): Block[] => [
      "",
      [cause === "stopped" ? caution(`${short(id)} was cut short.`) : bad(`${short(id)} failed.`), ` ${reason}`],
      ...(kept ? [`  Its work: ${kept}`] : []),
      ...(log ? [`  Its log: ${log}`] : []),
    ]),
    ...section(
      "Blocked:",
      blocked.filter(({ cause }) => cause !== "question" && cause !== "review"),
      ({ id, reason }) => [short(id), reason?.replace(/\S+#\S+(?=[,.]|$)/g, short) ?? ""],
    ),
    ...section(
      "Their work so far:",
      blocked.filter(({ branch: kept }) => kept),
      ({ id, branch: kept }) => [short(id), kept ?? ""],
    ),
    ...section(
      "Notes:",
      tasks.filter(({ notes }) => notes.length > 0),
      ({ id, notes }) => [short(id), notes.join(" ")],
    ),
    ...section("Added as open tasks, and not run:", followUps, ({ id, title }) => [id ?? "", title]),
    ...section("Merged with files that they do not declare:", drifted, ({ id, drift }) => [short(id), some(drift)]),
    ...(needs.length > 0 ? ["", ...needs] : []),
    "",
  ];
  if (!branch || !base)
    return [...blocks, ["Nothing can start. To see what can: ", command("squad task list --ready")]];
  const complete = merged.length === tasks.length;
  const tally = `${merged.length} of ${count(tasks.length, "task")} merged into ${branch}.`;
  blocks.push(complete ? good(tally) : caution(interrupted ? `Stopped, with ${tally}` : tally));
  if (run?.usage) blocks.push(`Used: ${spent(run)}.`);
  if (merged.length > 0) {
    const setAside = draft ? `${settingAside(draft)} && ` : "";
    blocks.push(
      ["To review: ", command(`git diff ${base.slice(0, 12)} ${branch}`)],
      ["For a pull request: ", command(squadCommand("team", "finish", run?.name ?? branch, "--pr"))],
      ...(draft
        ? ["The draft is committed on that branch. Git does not merge over your own copy, so set it aside."]
        : []),
      ["To merge: ", command(`${setAside}git merge ${branch}`)],
    );
  }
  if (!complete) blocks.push([interrupted ? "To go on: " : "To try the rest again: ", command(resuming(typed))]);
  return blocks;
}

export function settingAside(files: string[]): string {
  return shellCommand("git", "stash", "push", "--include-untracked", "--", ...files);
}

function section<Task>(title: string, tasks: Task[], row: (task: Task) => string[]): Block[] {
  if (tasks.length === 0) return [];
  const more =
    tasks.length > MOST_SHOWN ? [`  and ${count(tasks.length - MOST_SHOWN, "more", "more")}, which --json lists`] : [];
  return ["", caution(title), { rows: tasks.slice(0, MOST_SHOWN).map(row) }, ...more];
}

function resuming(typed: string[]): string {
  const end = typed.includes("--") ? typed.indexOf("--") : typed.length;
  return squadCommand(...(typed.includes("--resume") ? typed : typed.toSpliced(end, 0, "--resume")));
}
