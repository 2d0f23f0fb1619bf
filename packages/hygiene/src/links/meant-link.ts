import { groupBy, memoize } from "@squad/formats/internal";
import { folderOf, nameOf } from "@squad/paths";
import { followLink, linkTarget } from "../references/link-target.ts";
import { respell } from "../references/mend-links.ts";
import type { Survey } from "../survey.ts";
import { isMachinePath, type MachinePath, readMachinePath } from "./machine-paths.ts";
import { loadMoves } from "./moves.ts";

export interface Meant {
  /** The link's path as it should be written. */
  link: string;
  /** It is the only reading, and rests on more than a like name. */
  sure: boolean;
}

interface WrittenLink {
  path: string;
  written: string;
}

/** Makes a function that tells, for each of these links that lead nowhere, what its author meant. */
export async function linkGuesser(survey: Survey, links: WrittenLink[]): Promise<(link: WrittenLink) => Meant | null> {
  const { exists, spelling, statuses, workspace } = survey;
  const prefix = (await workspace.repository())?.prefix ?? "";
  // Specs of one folder often have the same links.
  const keyOf = ({ path, written }: WrittenLink): string => `${folderOf(path)}\0${written}`;
  const alike = [...new Map(links.map((link) => [keyOf(link), link])).values()];
  const moves = await loadMoves(
    survey,
    alike.map(({ path, written }) => linkTarget(path, written)),
  );
  const placesOf = memoize((target: string): string[] => {
    if (target === "" || target.startsWith("..")) return [];
    const spelled = spelling(target);
    return spelled !== null && exists(spelled) ? [spelled] : moves.after(target);
  });
  const onMachine = ({ written }: WrittenLink): MachinePath | null =>
    readMachinePath(survey, written, (path) => placesOf(path).length > 0);
  const checkouts = new Set(
    links
      .filter(({ written }) => isMachinePath(workspace.root, written))
      .map(onMachine)
      .flatMap((found) => (found?.sure ? found.checkout : [])),
  );
  const wanted = new Set(links.map(({ written }) => nameOf(written).toLowerCase()));
  const files = [...(statuses?.keys() ?? survey.specs.map(({ path }) => path))];
  const byName = groupBy(
    files.filter((path) => wanted.has(nameOf(path).toLowerCase())),
    (path) => nameOf(path).toLowerCase(),
  );

  const readings = ({ path, written }: WrittenLink): string[] => {
    // The file that it names has moved, or is spelled in another case.
    const own = placesOf(followLink(path, written, exists));
    if (own.length > 0) return own;
    const fromRoot = linkTarget("", written);
    // Or the file that it is in has moved, or it is written from the top of the project or of the repository.
    const others = [
      ...moves.before(path).map((former) => linkTarget(former, written)),
      fromRoot,
      ...(prefix && fromRoot.startsWith(prefix) ? [fromRoot.slice(prefix.length)] : []),
    ];
    return [...new Set(others.flatMap(placesOf))];
  };
  const guess = (link: WrittenLink): Meant | null => {
    const { path, written } = link;
    const isAbsolute = isMachinePath(workspace.root, written);
    const machine = isAbsolute ? onMachine(link) : null;
    const places = isAbsolute ? placesOf(machine?.path ?? "") : readings(link);
    const namesakes = places.length > 0 ? [] : (byName.get(nameOf(written).toLowerCase()) ?? []);
    const [place, ...rivals] = places.length > 0 ? places : namesakes.length > 2 ? [] : namesakes.filter(exists);
    if (place === undefined || (rivals.length > 0 && places.length === 0)) return null;
    const sure = places.length === 1 && (!machine || machine.sure || checkouts.has(machine.checkout));
    // In a monorepo a leading slash starts from the top of the repository, so it is not kept there.
    const style = isAbsolute || prefix ? written.replace(/^\//, "") : written;
    return { link: respell(style, path, place), sure };
  };
  const guessed = new Map<string, Meant | null>();
  return (link) => {
    if (moves.before(link.path).length > 0) return guess(link);
    const key = keyOf(link);
    if (!guessed.has(key)) guessed.set(key, guess(link));
    return guessed.get(key) ?? null;
  };
}
