import type { ProjectReport } from "@squad/project";

export type Specs = NonNullable<ProjectReport["specs"]>;
export type Spec = Specs["rows"][number];
export type Finding = Specs["findings"][number];
export type CopyGroup = Specs["copies"][number];
export type Copy = CopyGroup["files"][number];
export type Diff = NonNullable<CopyGroup["pairs"][number]["diff"]>;
export type Cleanup = NonNullable<Specs["cleanup"]>;
export type Team = NonNullable<ProjectReport["team"]>;
