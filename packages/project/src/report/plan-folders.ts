import { folderOf, isWithin } from "@squad/paths";
import type { ProjectSpecs } from "../spec/part.ts";

const PLANS = ["done", "live", "abandoned"];

/** Where the verdicts of `squad tidy` find plans. The top of the project is left out, as it holds everything else too. */
export async function planFolders(opened: ProjectSpecs): Promise<string[]> {
  const { specs } = await opened.assess();
  const places = specs.filter(({ verdict }) => PLANS.includes(verdict)).map(({ path }) => folderOf(path) || path);
  const distinct = [...new Set(places)].sort();
  return distinct.filter((place) => !distinct.some((other) => other !== place && isWithin(other, place)));
}
