import { type Layout, ownArchiveCommand, toolCommandFor, type Verdict } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import type { Move } from "../archive/archive-steps.ts";
import { obstacleTo } from "../archive/choose-moves.ts";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";
import { destinations, freeName } from "./destination.ts";
import { holdBack } from "./hold-back.ts";
import { type Hold, incomingOf, ownHolds, wouldLeaveIgnored } from "./holds.ts";
import { layoutOf } from "./layout.ts";
import { findSpareCopies, type Spare } from "./spare-copies.ts";

interface Choice {
  isChosen(path: string): boolean;
  verdicts: Verdict[];
  olderThan: number;
  removes: boolean;
}

/** All by the path of a file or bundle. What is in none of them is kept for its verdict. */
export interface Actions {
  moves: Map<string, Move>;
  spares: Map<string, Spare>;
  commands: Map<string, string>;
  holds: Map<string, Hold>;
}

export async function chooseActions(survey: Survey, all: Judged[], wishes: Choice): Promise<Actions> {
  const judged = new Map(all.map((unit) => [unit.path, unit]));
  const unitOf = (path: string): string => survey.bundles.of(path) ?? path;
  const layout = layoutOf(survey);
  const spares = await findSpareCopies(survey, judged);
  const wanted = all.filter(
    ({ path, verdict }) => (spares.has(path) || wishes.verdicts.includes(verdict)) && wishes.isChosen(path),
  );
  const [ownHold, incomingTo] = [await ownHolds(survey, layout, wishes.olderThan), await incomingOf(survey, wanted)];
  const actions: Actions = { moves: new Map(), spares, commands: new Map(), holds: new Map() };
  const { moves, commands, holds } = actions;
  const keepers = new Set(wanted.flatMap(({ path }) => spares.get(path)?.keeper ?? []).map(unitOf));
  const destinationOf = destinations(survey, layout);
  const taken = new Set<string>();
  const isTaken = (path: string): boolean => taken.has(path.toLowerCase()) || survey.spelling(path) !== null;

  for (const work of wanted) {
    const { path } = work;
    const keeper = spares.get(path)?.keeper;
    const command = commandFor(path, layout);
    const hold = ownHold(work);
    if (hold) holds.set(path, hold);
    else if (command && !keeper) commands.set(path, command);
    else if (keeper) moves.set(path, { work, to: keeper, incoming: incomingTo(work), removes: true });
    else if (wishes.removes && keepers.has(path))
      holds.set(path, { signal: "copy", detail: "It is the copy that stays. Run this again to remove it too." });
    else {
      const home = destinationOf(work);
      const to = work.verdict === "report" || wishes.removes ? freeName(home, isTaken) : home;
      const incoming = incomingTo(work);
      const obstacle = obstacleTo(survey, work, to, incoming, taken);
      taken.add(to.toLowerCase());
      if (obstacle) holds.set(path, { signal: "obstacle", detail: obstacle.message });
      else moves.set(path, { work, to: wishes.removes ? path : to, incoming, removes: wishes.removes });
    }
  }

  for (const path of await wouldLeaveIgnored(survey, [...moves.values()])) {
    moves.delete(path);
    holds.set(path, { signal: "ignored", detail: "Git ignores it, and would not ignore it in the archive." });
  }

  for (const [path, hold] of await holdBack(survey, judged, moves)) holds.set(path, hold);
  for (const move of moves.values()) {
    const keeper = spares.get(move.work.path)?.keeper;
    if (!keeper) continue;
    const unit = unitOf(keeper);
    move.to = (moves.get(unit)?.to ?? unit) + keeper.slice(unit.length);
    move.keepers = move.work.specs.map(({ path }) => keeper + path.slice(move.work.path.length));
  }
  return actions;
}

function commandFor(path: string, layout: Layout): string | undefined {
  const command = ownArchiveCommand(path);
  if (command) return `${command} ${nameOf(path)}`;
  return toolCommandFor(layout, path) ?? undefined;
}
