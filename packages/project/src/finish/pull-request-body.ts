import { type RunState, type TaskProgress, type WorkUsage, whyUnmerged } from "@squad/run";
import { uncostedPrograms } from "@squad/run/internal";
import { count, dollars, shortener, some } from "@squad/words";

// GitHub refuses a body of more than 65,536 characters.
const LONGEST_BODY = 65_000;
const LONGEST_SUMMARIES = [2000, 500, 150, 0];
const MOST_TASKS_SHOWN = 150;

export interface RunFacts {
  /** Whether verify passed on the branch's tip. */
  isVerified: boolean;
  /** References such as `#12`. */
  closes: readonly string[];
}

export function pullRequestBody(run: RunState, { isVerified, closes }: RunFacts): string {
  const merged = run.tasks.filter(({ state }) => state === "merged");
  const short = shortener(run.ids);
  const name = ({ id, title }: TaskProgress): string => `**${inert(short(id))}** ${oneLine(title, 200)}`;
  const left = [
    ...run.tasks.flatMap((task) => {
      const why = whyUnmerged(run, task);
      return why ? `- ${name(task)}: ${oneLine(why.reason, 200)}` : [];
    }),
    ...run.followUps.map(({ title, task }) => `- Follow-up from ${inert(short(task))}: ${oneLine(title, 200)}`),
  ];
  const bodyWith = (longest: number, most: number): string =>
    [
      `${merged.length} of ${count(run.tasks.length, "task")} done, one merge commit each.`,
      ...section(
        "Tasks",
        merged.map((task) => `- ${name(task)}${quoted(task.summary, longest)}`),
        most,
      ),
      ...section("Checks", checksOf(run, merged, isVerified ? run.tip : null, short), most),
      ...section("Left to do", left, most),
      ...section("Cost", run.usage ? [costOf(run.usage, uncostedPrograms(run))] : [], most),
      ...(closes.length > 0 ? [closes.map((issue) => `Closes ${issue}`).join("\n")] : []),
    ].join("\n\n");
  const bodies = LONGEST_SUMMARIES.map((longest) => bodyWith(longest, Number.POSITIVE_INFINITY));
  return `${bodies.find((body) => body.length <= LONGEST_BODY) ?? bodyWith(0, MOST_TASKS_SHOWN / 2)}\n`;
}

function section(heading: string, lines: readonly string[], most: number): string[] {
  const more = lines.length > most ? [`- and ${lines.length - most} more`] : [];
  return lines.length > 0 ? [`## ${heading}`, [...lines.slice(0, most), ...more].join("\n")] : [];
}

function checksOf(
  run: RunState,
  merged: readonly TaskProgress[],
  verifiedTip: string | null,
  short: (id: string) => string,
): string[] {
  if (merged.length === 0) return [];
  const which = (tasks: readonly TaskProgress[]): string =>
    tasks.length === merged.length
      ? "every task"
      : inert(
          some(
            tasks.map(({ id }) => short(id)),
            20,
          ),
        );
  const approver = ({ approvedBy }: TaskProgress): string | null => approvedBy && reviewerCalled(run, approvedBy);
  const reviewed = [...new Set(merged.flatMap((task) => approver(task) ?? []))].map(
    (reviewer) =>
      `- Reviewed and approved by ${inert(reviewer)}: ${which(merged.filter((task) => approver(task) === reviewer))}.`,
  );
  const drift = [...new Set(merged.flatMap((task) => task.drift))];
  const ignored = [...new Set(merged.flatMap((task) => task.ignored))];
  return [
    verifiedTip
      ? `- Verified: the verify command passed on the tip of this branch, ${verifiedTip.slice(0, 12)}.`
      : "- Not verified: no verify command has passed on the tip of this branch.",
    ...(reviewed.length > 0 ? reviewed : ["- Not reviewed."]),
    ...(drift.length > 0 ? [`- Changed by tasks that did not declare them: ${inert(some(drift, 20))}.`] : []),
    ...(ignored.length > 0
      ? [`- Written, but not on this branch, as git ignores them: ${inert(some(ignored, 20))}.`]
      : []),
  ];
}

/** The numbered names under which a program or command reviews mean nothing to a reader. */
function reviewerCalled({ rules: { review } }: RunState, name: string): string {
  if (name === "me") return "the person who ran it";
  const found = review?.by === "worker" ? review.reviewers.find((reviewer) => reviewer.name === name) : undefined;
  if (/^reviewer-\d+$/.test(name)) return found?.program || "the reviewer";
  return found?.program ? `${name} (${found.program})` : name;
}

function costOf({ inputTokens, outputTokens, costUsd }: WorkUsage, uncosted: string[]): string {
  const tokens = `${inputTokens.toLocaleString("en-US")} input and ${outputTokens.toLocaleString("en-US")} output tokens`;
  if (costUsd === null) return `${tokens}.`;
  const without = uncosted.length > 0 ? `, not counting ${inert(some(uncosted))}, for which no cost is known` : "";
  return `${tokens}. They cost ${dollars(costUsd)}${without}.`;
}

function quoted(summary: string | null, longest: number): string {
  if (!summary?.trim() || longest === 0) return "";
  return `\n${inert(cut(summary.trim(), longest)).replace(/\r\n?/g, "\n").replace(/^/gm, "  > ")}`;
}

function oneLine(text: string, longest: number): string {
  return inert(cut(text.replace(/\s+/g, " ").trim(), longest));
}

function cut(text: string, longest: number): string {
  const letters = [...text];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}

/** An agent's words must close no issue, notify nobody, and hide nothing in HTML. Code spans do none of these. */
function inert(text: string): string {
  const isClosing = /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(:?\s+)(?=[\w./-]*#\d|GH-\d|https?:)/gi;
  return text
    .replace(isClosing, "$1$2issue ")
    .replace(/`[^`\n]+`|<|(?<![\w`])@[\w/-]+/g, (found) =>
      found === "<" ? "&lt;" : found[0] === "@" ? `\`${found}\`` : found,
    );
}
