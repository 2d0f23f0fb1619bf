export { type Classified, classifyProgressFiles, type HostSession } from "./classify.ts";
export { type AgedFile, ageProgressFiles, companionPaths, type FoundFile, findProgressFiles } from "./find.ts";
export { HOSTS, type Host } from "./hosts.ts";
export { listProgressFiles, type ProgressFile, type ReadFile, readProgressFile } from "./read.ts";
export { formatAge, type ProgressReport, renderReport } from "./render.ts";
export { type SessionStartOptions, sessionStart } from "./session-start.ts";
