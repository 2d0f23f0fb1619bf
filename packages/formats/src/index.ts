export type { Verdict, VerdictEvidence } from "./assess/assessment.ts";
export type { ProjectConvention } from "./conventions/own.ts";
export type { Box } from "./markdown/boxes.ts";
export type { FrontMatter } from "./markdown/front-matter.ts";
export type { Link } from "./markdown/links.ts";
export { pathsInText } from "./markdown/paths-in-text.ts";
export { readSpec, type SpecContent } from "./markdown/read-spec.ts";
