import type { Project } from "@squad/project";

/** Opens the project for one request, as a command would, so that a spec protected in the config since then stays. */
export type Afresh = <Result>(use: (project: Project) => Promise<Result>) => Promise<Result>;
