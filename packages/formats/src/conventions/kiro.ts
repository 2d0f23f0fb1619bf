import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

// Projects sort their features into such folders, which are no features themselves.
const STAGE = `(?:${DONE_FOLDER}|active)`;

export const kiro: Convention = {
  name: "Kiro",
  roots: [".kiro/specs"],
  bundles: new RegExp(`(^|/)\\.kiro/specs/(${STAGE}/[^/]+|(?!${STAGE}$)[^/]+)$`, "i"),
  records: /(^|\/)steering\//i,
};
