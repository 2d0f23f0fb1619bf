import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { openProject } from "@squad/project";
import { onTestFinished } from "vitest";
import { tempProject } from "#testing";

/** A shell command that waits until the test allows `name`. */
export const until = (name: string) => `until test -e "$OUT/${name}"; do sleep 0.1; done`;

/** An epic of tasks, each with the one that it waits for. The script sees its task as `$T`, and `words` as `$WORDS`. */
export async function planRun(tasks: Record<string, string>, script: string, { words = "" } = {}) {
  const files = tempProject({ "README.md": "start\n" });
  files.commit();
  const project = await openProject(files.root);
  const team = await project.team();
  await team.tasks.add({ id: "epic", title: "Epic", type: "epic" });
  for (const [id, after] of Object.entries(tasks))
    await team.tasks.add({
      id,
      title: `Task \`${id}\``,
      parent: "epic",
      files: [`${id}.txt`],
      after: after ? [after] : [],
    });
  await project.close();
  let running: ChildProcess;
  return {
    files,
    allow: (name: string) => files.write(`../${name}`, ""),
    kill: () => running.kill("SIGKILL"),
    /** Runs the built command, and gives its exit status. */
    start(...flags: string[]) {
      const exec = `T=$SQUAD_TASK_ID; touch "$OUT/started-$T"\n${script}`;
      const env = { OUT: dirname(files.root), WORDS: words };
      running = files.start(["team", "run", "epic", "--agents", "ann,bo", "--wait", "5m", "--exec", exec, ...flags], {
        env,
      });
      const ended = once(running, "exit").then(([status]) => status);
      onTestFinished(async () => {
        running.kill();
        await ended;
      });
      return ended;
    },
  };
}
