import type { Convention } from "./convention.ts";
import { DONE_FOLDER } from "./names.ts";

// Three digits, and more from the thousandth feature on. `2025-01-notes` is a date and `2025-roadmap` a year.
const NUMBER = String.raw`\d{3}|(?!20[1-3]\d-)\d{4,5}(?!-\d\d-)`;

export const specKit: Convention = {
  name: "spec-kit",
  roots: ["specs"],
  // `001-name`, or `20260319-143022-name` where features are named by time.
  bundles: new RegExp(String.raw`(^|/)specs/((${DONE_FOLDER}|active|reference)/)?(${NUMBER}|\d{8}-\d{6})-[^/]+$`, "i"),
  records: /(^|\/)\.specify\/(?!specs\/)/i,
  numbered: new RegExp(`(?:^|/)specs/(${NUMBER})-[^/]+$`, "i"),
};
