import type { Convention } from "./convention.ts";

/** Its work is in JSON. Its Markdown is what the tasks are made from, or is made from them. */
export const taskMaster: Convention = {
  name: "Task Master",
  records: /(^|\/)\.taskmaster\//i,
};
