import type { VNode } from "preact";
import type { CopyGroup, Specs } from "../data.ts";
import { Fold } from "../parts/fold.tsx";
import { Next, Section, Tag } from "../parts/layout.tsx";
import { Lines, Paged } from "../parts/paged.tsx";
import { count, percent, specCommandOn } from "../words.ts";
import { DiffView } from "./diff-view.tsx";
import { REASONS } from "./reasons.ts";

export function CopiesSection({ specs }: { specs: Specs }): VNode {
  const { copies, threshold } = specs;
  const rule = `identical or at least ${percent(threshold)} alike`;
  if (copies.length === 0) return <Section title="Copies" lead={`No two specs are ${rule}.`} />;
  return (
    <Section title="Copies" lead={`${count(copies.length, "group")} of specs that are ${rule}.`}>
      <div class="card">
        <Paged items={copies} noun="groups of copies">
          {(shown): VNode[] =>
            shown.map((group) => <Group key={group} group={group} startsOpen={group === copies[0]} />)
          }
        </Paged>
      </div>
      <Next purpose="To plan the removal of spare copies" line={specCommandOn(specs.paths, "duplicates", "--fix")} />
    </Section>
  );
}

function Group({ group, startsOpen }: { group: CopyGroup; startsOpen: boolean }): VNode {
  const { files, pairs, pairsLeftOut, skipped } = group;
  const spare = files.filter(({ keep }) => keep).length;
  const summary = (
    <>
      {pairs[0] ? <Tag tone="caution">{percent(pairs[0].similarity)} alike</Tag> : <Tag tone="info">identical</Tag>}
      <span class="path grow">{files[0]?.path}</span>
      <span class="muted">{`${count(files.length, "file")}${spare > 0 ? `, ${spare} could go` : ""}`}</span>
    </>
  );
  return (
    <Fold summary={summary} startsOpen={startsOpen}>
      <Files group={group} />
      {skipped.map((reason) => (
        <p key={reason} class="muted">
          <Tag>skipped: {reason}</Tag> {REASONS[reason]}
        </p>
      ))}
      <Paged items={pairs} size={1} noun="near pairs">
        {(shown): VNode[] => shown.map((pair) => <DiffView key={pair} pair={pair} />)}
      </Paged>
      {pairsLeftOut > 0 && (
        <p class="muted">{count(pairsLeftOut, "less similar pair is", "less similar pairs are")} left out.</p>
      )}
    </Fold>
  );
}

function Files({ group: { files } }: { group: CopyGroup }): VNode {
  const keepers = new Set(files.map(({ keep }) => keep));
  const texts = files.at(-1)?.text ?? 1;
  // Numbering the texts says something only where some files are identical and some are not.
  const isMixed = texts > 1 && texts < files.length;
  return (
    <Lines items={files} noun="files of this group">
      {({ path, text, keep }): VNode => (
        <>
          <span class="path grow">{path}</span>
          {isMixed && <Tag>text {text}</Tag>}
          {keep && <Tag tone="bad">{keepers.size > 2 ? `would go, for ${keep}` : "would go"}</Tag>}
          {keepers.has(path) && <Tag tone="good">would stay</Tag>}
        </>
      )}
    </Lines>
  );
}
