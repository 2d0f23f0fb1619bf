import { groupBy } from "@squad/formats/internal";
import type { Change, PlanItem } from "@squad/undo";
import { connected } from "../connected.ts";
import type { Steps } from "../plan.ts";
import { linkEdits } from "../references/mend-links.ts";
import { rewrite } from "../references/rewrite.ts";
import { namesOf, Targets } from "../references/targets.ts";
import { removal } from "../removal.ts";
import type { Survey } from "../survey.ts";
import type { CopyFacts } from "./copy-facts.ts";

/** A removal and its mended links happen together or not at all, so removals that mend one file are one item. */
export function fixSteps(survey: Survey, copies: { path: string; keep: string }[], facts: CopyFacts): Steps {
  const keepers = new Map(copies.map(({ path, keep }) => [path, keep]));
  const links = groupBy(
    facts.references.filter(({ from, to }) => keepers.has(to) && !keepers.has(from)),
    (link) => link.to,
  );
  const linkersOf = (path: string): string[] => links.get(path)?.map((link) => link.from) ?? [];
  const mended = new Set([...links.keys()].flatMap(linkersOf));
  const unitOf = (path: string): string => survey.bundles.of(path) ?? path;
  const paths = mended.size > 0 ? survey.specs.map((spec) => spec.path) : [];
  const targets = new Targets(namesOf(paths, survey.roots.aliases));
  const destinationOf = (target: string): string | null =>
    keepers.get(targets.named(target).find((path) => keepers.has(path)) ?? "") ?? null;
  const mend = (path: string): Change[] => {
    const rewritten = rewrite(survey.world, path, (text) =>
      linkEdits(text, { from: path, to: path, destinationOf, exists: survey.exists }),
    );
    return rewritten ? [{ kind: "write", path, expect: rewritten.expect, content: rewritten.content }] : [];
  };

  // A keeper that is itself mended must still be as planned when each of its copies goes.
  const groups = connected(copies, ({ path, keep }) => [
    unitOf(path),
    ...linkersOf(path),
    ...(mended.has(keep) ? [keep] : []),
  ]);
  const items = groups.map((group): PlanItem => {
    const removals = Array.from(new Set(group.map(({ path }) => unitOf(path))), (unit) => removal(survey, unit));
    return {
      // Links first: if this is cut short, none leads to a file that is gone.
      changes: [
        ...[...new Set(group.flatMap(({ path }) => linkersOf(path)))].flatMap(mend),
        ...removals.flatMap((item) => item.changes),
      ],
      reliesOn: [
        ...removals.flatMap((item) => item.reliesOn),
        ...Array.from(new Set(group.map(({ keep }) => keep)), (path) => ({
          path,
          expect: survey.spec(path)?.sha256 ?? facts.fingerprints.get(path) ?? "",
        })),
      ],
    };
  });
  return {
    label: "spec duplicates --fix",
    items,
    rows: groups.map((group) => group.map(({ path }) => path)),
    redirects: copies.filter(({ path }) => survey.spec(path)).map(({ path, keep }) => ({ from: path, to: keep })),
  };
}
