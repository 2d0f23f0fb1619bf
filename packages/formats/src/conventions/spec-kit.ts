import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

export const specKit: Convention = {
  roots: ["specs"],
  // `001-name`, or `20260319-143022-name` where features are named by time.
  bundles: new RegExp(
    String.raw`(^|/)specs/((${DONE_FOLDER}|active|reference)/)?(\d{3}|0\d{3}|\d{8}-\d{6})-[^/]+$`,
    "i",
  ),
  records: /(^|\/)\.specify\/memory\//i,
  numbered: /(?:^|\/)specs\/(\d{3}|0\d{3})-[^/]+$/i,
};
