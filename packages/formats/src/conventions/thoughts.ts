import type { Convention } from "./convention.ts";

/** `thoughts/shared/`, and each person's folder beside it. Its plans are found by their folder's name. */
export const thoughts: Convention = {
  name: "thoughts",
  records: /(^|\/)thoughts\/(global|searchable)\//i,
  reports: /(^|\/)thoughts\/([^/]+\/)?(research|handoffs|prs)\//i,
};
