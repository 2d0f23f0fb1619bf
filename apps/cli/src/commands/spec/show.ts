import { resolve } from "node:path";
import { count } from "@squad/words";
import type { Handler } from "../../action.ts";
import { quiet, type Span, strong } from "../../output/blocks.ts";
import { daysSince } from "./cells.ts";

export const show: Handler<object> = async ({ args: [path = ""], cwd, project }) => {
  const spec = await (await (await project()).specs()).show(resolve(cwd, path));
  const field = (name: string, values: string[], otherwise = "none"): Span[][] =>
    (values.length > 0 ? values : [quiet(otherwise)]).map((value, index) => [quiet(index === 0 ? name : ""), value]);
  return {
    data: spec,
    view: () => [
      strong(spec.title),
      {
        rows: [
          ...field("Path", [spec.path]),
          ...(spec.bundle ? field("Bundle", [spec.bundle]) : []),
          ...field("Changed", [`${spec.changedAt.slice(0, 10)}, ${count(daysSince(spec.changedAt), "day")} ago`]),
          ...field("Git", [spec.gitStatus]),
          ...field("Lifecycle", [spec.lifecycle]),
          ...field("Tasks", spec.linkedTasks),
          ...field("Files", spec.files, "none declared"),
          ...field("Referenced by", spec.referencedBy),
        ],
      },
    ],
  };
};
