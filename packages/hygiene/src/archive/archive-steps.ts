import { addTo, entriesIn, isMarkdown } from "@squad/formats/internal";
import { foldersAbove } from "@squad/paths";
import type { Change, PlanItem } from "@squad/undo";
import type { Work } from "../check/works.ts";
import { connected } from "../connected.ts";
import type { Steps } from "../plan.ts";
import { linkEdits, type Relocation } from "../references/mend-links.ts";
import type { Reference } from "../references/read-references.ts";
import { canRewrite, type Rewrite, rewrite } from "../references/rewrite.ts";
import { namesOf, Targets } from "../references/targets.ts";
import { removal } from "../removal.ts";
import type { Survey } from "../survey.ts";
import { dependencyEdits } from "./depends-on.ts";
import { folderLocator } from "./follow-folders.ts";
import { stampEdits } from "./stamp.ts";

export type Movable = Pick<Work, "path" | "isBundle" | "specs">;

export interface Move {
  work: Movable;
  to: string;
  incoming: Reference[];
  /** It is removed. `to` is where its links are to lead: the copy that stays, or else its own path. */
  removes?: boolean;
  /** The specs whose text makes it spare. */
  keepers?: string[];
}

interface ArchiveSteps {
  steps: Steps;
  mend: { path: string }[];
  mentions: { path: string; of: string }[];
}

/** `dependent` are the specs that have a `depends-on`. A `preview` tells what is mended, and its steps are not whole. */
export function archiveSteps(
  survey: Survey,
  moves: Move[],
  dependent: string[],
  { preview = false } = {},
): ArchiveSteps {
  const { world } = survey;
  const locate = locator(survey, moves);
  const locateFolder = folderLocator(survey, moves);
  const date = localDate(survey.now);
  const rewrites = new Map<string, Rewrite & { to: string }>();
  /** The files that each move rewrites. */
  const touched = new Map<Move, string[]>();
  /** Git keeps no empty folder, so one that is emptied and still linked to gets a file. */
  const holdOpen = (folder: string, emptying: Move[]): void => {
    const to = `${folder}/.gitkeep`;
    if (!rewrites.has(to)) for (const move of emptying) addTo(touched, move, to);
    rewrites.set(to, { expect: null, content: "", to });
  };
  for (const from of filesToMend(survey, moves, dependent)) {
    const own = locate(from);
    if ((own && (preview || own.move.removes)) || !canRewrite(world, from)) continue;
    const involved = new Set(own ? [own.move] : []);
    const destinationOf = (path: string): string => {
      const moved = locate(path);
      const followed = moved ? { moves: [moved.move], to: moved.to } : locateFolder(path);
      for (const move of followed?.moves ?? []) involved.add(move);
      if (!moved && followed?.to === path) holdOpen(path, followed.moves);
      return followed?.to ?? path;
    };
    const relocation: Relocation = { from, to: own?.to ?? from, destinationOf, exists: survey.exists };
    const rewritten = rewrite(world, from, (text) => {
      const dropped = entriesIn(from, text).filter(({ path }) => destinationOf(path) !== path);
      return [
        ...(own && survey.spec(from) ? stampEdits(text, date) : []),
        ...dependencyEdits(text, relocation),
        ...linkEdits(text, relocation).filter(
          (link) => !dropped.some(({ start, end }) => start <= link.start && link.start < end),
        ),
        ...dropped.map(({ start, end }) => ({ start, end, text: "" })),
      ];
    });
    if (rewritten) rewrites.set(from, { ...rewritten, to: relocation.to });
    // A link between two specs that both move may need no edit, and still needs both to move.
    for (const move of involved) addTo(touched, move, from);
  }

  const write = (path: string): Change[] => {
    const rewritten = rewrites.get(path);
    return rewritten
      ? [{ kind: "write", path: rewritten.to, expect: rewritten.expect, content: rewritten.content }]
      : [];
  };
  // A keeper that moves or is mended must still be as planned when its copy goes.
  const changingKeepers = ({ keepers = [] }: Move): string[] =>
    keepers.filter((path) => rewrites.has(path) || locate(path));
  const groups = connected(moves, (move) => [...(touched.get(move) ?? []), ...changingKeepers(move)]);
  const items = groups.map((group): PlanItem => {
    const departures = group
      .filter(({ work, to, removes }) => !removes && to !== work.path)
      .map(({ work, to }) => ({ ...removal(survey, work.path), to }));
    const removals = group.filter(({ removes }) => removes).map(({ work }) => removal(survey, work.path));
    const keepers = [...new Set(group.flatMap((move) => move.keepers ?? []))];
    return {
      changes: [
        ...departures.flatMap(({ changes, to }) =>
          changes.map(({ path, expect }): Change => ({ kind: "move", path, expect: expect ?? "", to })),
        ),
        ...[...new Set(group.flatMap((move) => touched.get(move) ?? []))].flatMap(write),
        ...removals.flatMap(({ changes }) => changes),
      ],
      reliesOn: [
        ...[...departures, ...removals].flatMap(({ reliesOn }) => reliesOn),
        ...keepers.map((path) => ({ path, expect: survey.spec(path)?.sha256 ?? "" })),
      ],
    };
  });
  const moving = moves.filter(({ work, to }) => to !== work.path);
  const redirects = moving.flatMap(({ work, to }) =>
    work.specs.map(({ path }) => ({ from: path, to: to + path.slice(work.path.length) })),
  );
  return {
    steps: { label: "spec archive", items, rows: groups.map((group) => group.map(({ work }) => work.path)), redirects },
    mend: [...rewrites.keys()].filter((path) => !locate(path)).map((path) => ({ path })),
    mentions: moving.flatMap(({ work, incoming }) =>
      Array.from(new Set(incoming.filter((each) => staysStale(each, work)).map(({ from }) => from)), (path) => ({
        path,
        of: work.path,
      })),
    ),
  };

  /** A mention that was only `depends-on` has been mended, and one by a relative name moves along. */
  function staysStale({ from, kind }: Reference, work: Movable): boolean {
    const content = rewrites.get(from)?.content;
    return (
      kind === "mention" &&
      (typeof content !== "string" || !new Targets([[work.path, work.path]]).mentionsIn(content).next().done)
    );
  }
}

/** Finds the move that takes a path along, and where the path ends up. */
function locator(survey: Survey, moves: Move[]): (path: string) => { move: Move; to: string } | undefined {
  const byPath = new Map(moves.map((move) => [move.work.path, move]));
  const everything = [...survey.specs.map((spec) => spec.path), ...survey.bundles.specs.keys()];
  const targets = new Targets(namesOf(everything, survey.roots.aliases));
  return (path) => {
    for (const top of [...foldersAbove(path), path]) {
      const move = byPath.get(targets.named(top)[0] ?? "");
      if (move) return { move, to: move.to + path.slice(top.length) };
    }
    return undefined;
  };
}

function filesToMend(survey: Survey, moves: Move[], dependent: string[]): string[] {
  const own = moves.flatMap(({ work }) =>
    work.isBundle ? survey.world.filesOf(work.path).map(({ path }) => path) : work.path,
  );
  const referring = moves.flatMap(({ incoming }) => incoming.map(({ from }) => from));
  return [...new Set([...own, ...referring, ...dependent])]
    .filter((path) => isMarkdown(path) && !path.startsWith("../"))
    .sort();
}

/** The date on the user's own calendar. */
function localDate(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
