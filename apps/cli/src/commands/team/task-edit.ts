import type { Task, TaskFields } from "@squad/team";
import { squadCommand } from "@squad/words";
import type { Outcome } from "../../action.ts";
import { UsageError } from "../../errors.ts";
import { command, good } from "../../output/blocks.ts";
import { typedPath, withTeam } from "./with-team.ts";

type FieldOptions = Omit<TaskFields, "files" | "labels"> & { file?: string[]; label?: string[] };

export const add = withTeam<FieldOptions & { id?: string; after?: string[] }>(
  async ({ tasks }, { args: [title = ""], options, cwd }) => {
    const task = await tasks.add({ ...fieldsOf(options, cwd), title });
    const [lead, ...next] =
      task.type === "epic"
        ? ["To fill it: ", "task", "add", "<title>", "--parent", task.id]
        : options.parent
          ? ["To plan its epic: ", "team", "plan", options.parent]
          : ["To see what can start: ", "task", "list", "--ready"];
    const line = squadCommand(...next).replace("'<title>'", "<title>");
    return { data: { task }, view: () => [[good(`Added ${task.id}.`), ` ${lead}`, command(line)]] };
  },
);

export const update = withTeam<FieldOptions>(async ({ tasks }, { args: [id = ""], options, cwd }) => {
  if (Object.keys(options).length === 0) throw new UsageError("say what to change\nSee: squad task update --help");
  return changed(await tasks.update(id, fieldsOf(options, cwd)), `Updated ${id}.`);
});

export const addDependency = withTeam(async ({ tasks }, { args: [id = "", other = ""] }) =>
  changed(await tasks.addDependency(id, other), `${id} waits for ${other}.`),
);

export const removeDependency = withTeam(async ({ tasks }, { args: [id = "", other = ""] }) =>
  changed(await tasks.removeDependency(id, other), `${id} no longer waits for ${other}.`),
);

function fieldsOf({ file, label, spec, ...rest }: FieldOptions, cwd: string): TaskFields {
  return { ...rest, files: file?.filter(Boolean), labels: label?.filter(Boolean), spec: spec && typedPath(cwd, spec) };
}

function changed(task: Task, what: string): Outcome {
  const next = command(squadCommand("task", "show", task.id));
  return { data: { task }, view: () => [[good(what), " To see it: ", next]] };
}
