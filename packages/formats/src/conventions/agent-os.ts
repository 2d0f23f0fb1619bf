import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

export const agentOs: Convention = {
  name: "Agent OS",
  bundles: new RegExp(`(^|/)\\.?agent-os/specs/(${DONE_FOLDER}/[^/]+|(?!${DONE_FOLDER}$)[^/]+)$`, "i"),
  records: /(^|\/)\.?agent-os\/(?!specs\/|recaps\/)/i,
  reports: /(^|\/)\.?agent-os\/recaps\//i,
};
