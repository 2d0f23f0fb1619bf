import { folderOf, isWithin } from "@squad/paths";
import type { Project } from "@squad/project";

const PLANS = ["done", "live", "abandoned"];

/** Where the verdicts of `squad tidy` find plans. The top of the project is left out, as it holds everything else too. */
export async function planFolders(project: Project): Promise<string[]> {
  const { specs } = await (await project.specs()).assess();
  const places = specs.filter(({ verdict }) => PLANS.includes(verdict)).map(({ path }) => folderOf(path) || path);
  const distinct = [...new Set(places)].sort();
  return distinct.filter((place) => !distinct.some((other) => other !== place && isWithin(other, place)));
}
