import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

export const agentOs: Convention = {
  name: "Agent OS",
  // A recap is one file. A folder among the recaps is a spec that someone put there.
  bundles: new RegExp(`(^|/)\\.?agent-os/(specs|recaps)/(${DONE_FOLDER}/[^/]+|(?!${DONE_FOLDER}$)[^/]+)$`, "i"),
  records: /(^|\/)\.?agent-os\/(?!specs\/|recaps\/)/i,
  reports: /(^|\/)\.?agent-os\/recaps\//i,
};
