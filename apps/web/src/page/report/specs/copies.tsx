import type { VNode } from "preact";
import { Fold } from "../../parts/fold.tsx";
import { Next, Section, Tag } from "../../parts/layout.tsx";
import { Lines, Paged } from "../../parts/paged.tsx";
import { count, percent, specCommandOn } from "../../words.ts";
import type { Copy, CopyGroup, Specs } from "../data.ts";
import { DiffView } from "./diff-view.tsx";
import { REASONS } from "./reasons.ts";
import type { Search } from "./search.ts";

export function CopiesSection({ specs, search }: { specs: Specs; search: Search }): VNode {
  const rule = `identical or at least ${percent(specs.threshold)} alike`;
  if (specs.copies.length === 0) return <Section title="Copies" lead={`No two specs are ${rule}.`} />;
  const groups = specs.copies.filter(({ files }) => search.finds(files.map(({ path }) => path)));
  if (groups.length === 0) return <Section title="Copies" lead="No copy matches the search." />;
  return (
    <Section title="Copies" lead={`${count(groups.length, "group")} of specs that are ${rule}.`}>
      <div class="card">
        <Paged items={groups} noun="groups of copies" filter={search.query}>
          {(shown): VNode[] =>
            shown.map((group) => (
              <Group key={group.files[0]?.path + search.query} group={group} startsOpen={group === groups[0]} />
            ))
          }
        </Paged>
      </div>
      <Next purpose="To plan the removal of spare copies" line={specCommandOn(specs.paths, "duplicates", "--fix")} />
    </Section>
  );
}

function Group({ group, startsOpen }: { group: CopyGroup; startsOpen: boolean }): VNode {
  const { files, pairs, pairsLeftOut } = group;
  const spare = files.filter(({ keep }) => keep).length;
  const hasTwins = (files.at(-1)?.text ?? 1) < files.length;
  const summary = (
    <>
      {hasTwins && <Tag tone="info">{pairs[0] ? "some identical" : "identical"}</Tag>}
      {pairs[0] && <Tag tone="caution">{percent(pairs[0].similarity)} alike</Tag>}
      <span class="path grow">{files[0]?.path}</span>
      <span class="muted">{`${count(files.length, "file")}${spare > 0 ? `, ${spare} could go` : ""}`}</span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={startsOpen}>
      <Files files={files} isMixed={hasTwins && pairs.length > 0} />
      <Paged items={pairs} size={1} noun="near pairs">
        {(shown): VNode[] => shown.map((pair) => <DiffView key={pair} pair={pair} />)}
      </Paged>
      {pairsLeftOut > 0 && (
        <p class="muted">{count(pairsLeftOut, "less similar pair is", "less similar pairs are")} left out.</p>
      )}
    </Fold>
  );
}

function Files({ files, isMixed }: { files: Copy[]; isMixed: boolean }): VNode {
  const keepers = new Set(files.flatMap(({ keep, skipped }) => keep ?? skipped?.of ?? []));
  const firstWithText = new Map(files.toReversed().map(({ text, path }) => [text, path]));
  return (
    <Lines items={files} noun="files of this group">
      {({ path, text, keep, skipped }): VNode => (
        <>
          <div class="grow">
            <span class="path">{path}</span>
            {isMixed && firstWithText.get(text) !== path && (
              <div class="muted">Identical to {firstWithText.get(text)}.</div>
            )}
            {skipped && <div class="muted">{REASONS[skipped.reason]}</div>}
          </div>
          {keep && <Tag tone="bad">{keepers.size > 1 ? `would go, for ${keep}` : "would go"}</Tag>}
          {skipped && <Tag tone="caution">spare, but skipped</Tag>}
          {keepers.has(path) && !keep && !skipped && <Tag tone="good">would stay</Tag>}
        </>
      )}
    </Lines>
  );
}
