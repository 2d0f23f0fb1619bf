import type { ProjectReport } from "@squad/project";

export type Specs = NonNullable<ProjectReport["specs"]>;
export type Spec = Specs["rows"][number];
export type CopyGroup = Specs["copies"][number];
export type Diff = NonNullable<CopyGroup["pairs"][number]["diff"]>;
export type Cleanup = NonNullable<Specs["cleanup"]>;
export type Team = NonNullable<ProjectReport["team"]>;

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  return [...Map.groupBy(items, keyOf)];
}
