import { Writable } from "node:stream";
import type { CoordinatorWork, Project, ProjectRunOptions } from "@squad/project";
import type { RunResult } from "@squad/team";
import { good } from "../../output/blocks.ts";
import { howToUndo } from "../../output/plan-lines.ts";
import { RunProgress } from "../run/progress.ts";
import { summary } from "../run/summary.ts";
import { planView } from "../team/plan.ts";
import type { Front } from "./front.ts";

/** Shows the coordinator's drafts and plans as their commands do. */
export function showWork(front: Front, work: CoordinatorWork): void {
  if (work.type === "drafting") front.showStatus?.(work.activity && `Drafting: ${work.activity}`);
  else if (work.type === "planned") front.print(planView(work.plan));
  else {
    const { plan, written, operation } = work.draft;
    front.print([
      ...planView(plan),
      ...(written.length > 0 ? [good(`Wrote ${written.join(", ")}.`)] : []),
      ...howToUndo(operation),
    ]);
  }
}

/** The keyboard and the live lines stay the chat's, so the run tells its progress as it does to a pipe. */
export async function runInChat(
  front: Front,
  project: Project,
  targets: string[],
  options: ProjectRunOptions,
): Promise<RunResult> {
  const lines = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      front.print(chunk.toString().trimEnd().split("\n"));
      done();
    },
  });
  const progress = new RunProgress(lines as NodeJS.WriteStream);
  try {
    const result = await project.run(targets, {
      ...options,
      onLogEvent(event, run): void {
        progress.show(event, run);
        const merged = run.tasks.filter(({ state }) => state === "merged").length;
        front.showStatus?.(`${merged} of ${run.tasks.length} merged. To steer it: squad team watch, or squad ui`);
      },
    });
    front.print(summary(result, ["team", "run", ...targets], progress.run));
    return result;
  } finally {
    progress.end();
    front.showStatus?.(null);
  }
}
