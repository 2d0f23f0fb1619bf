import type { VNode } from "preact";
import { type Cleanup, groupBy, type Specs } from "../data.ts";
import { Fold } from "../parts/fold.tsx";
import { Card, Next, Section, Tag } from "../parts/layout.tsx";
import { Lines } from "../parts/paged.tsx";
import { beyondGit, count, days, figure, specCommandOn } from "../words.ts";
import { REASONS } from "./reasons.ts";

const PROTECTORS_SHOWN = 3;

export function CleanupSection({ specs }: { specs: Specs }): VNode {
  const { cleanup, olderThan } = specs;
  const line = specCommandOn(specs.paths, "cleanup", "--older-than", olderThan);
  if (!cleanup) {
    return (
      <Section title="Cleanup" lead="None can be planned, because the tasks that may need these specs cannot be read.">
        <Next purpose="To see why" line={line} />
      </Section>
    );
  }
  if (cleanup.remove.length + cleanup.protected.length === 0)
    return <Section title="Cleanup" lead={`No spec is older than ${olderThan}.`} />;
  return (
    <Section title="Cleanup" lead={`What is older than ${olderThan}. Newer specs always stay.`}>
      <div class="halves">
        <Going files={cleanup.remove} />
        <Staying cleanup={cleanup} />
      </div>
      <Next purpose="To see this plan and apply it" line={line} />
    </Section>
  );
}

function Going({ files }: { files: Cleanup["remove"] }): VNode {
  const rows = groupBy(files, ({ path, bundle }) => (bundle ? `${bundle}/` : path));
  return (
    <Card title={`${count(files.length, "file")} would go`}>
      <Lines items={rows} noun="files that would go">
        {([name, together]): VNode => (
          <>
            <span class="path grow">{name}</span>
            {name.endsWith("/") && <Tag>{count(together.length, "file")}</Tag>}
            {[...new Set(together.map(({ gitStatus }) => beyondGit(gitStatus)))].filter(Boolean).map((mark) => (
              <Tag key={mark} tone="caution">
                {mark}
              </Tag>
            ))}
            <span class="muted">{days(together[0]?.ageDays ?? 0)}</span>
          </>
        )}
      </Lines>
      {rows.length === 0 && <p class="empty">Every old spec has a reason to stay.</p>}
    </Card>
  );
}

function Staying({ cleanup: { protected: kept, protectors } }: { cleanup: Cleanup }): VNode {
  const reasons = groupBy(kept, ({ reason }) => reason).sort(([, a], [, b]) => b.length - a.length);
  const most = protectors.slice(0, PROTECTORS_SHOWN).map(({ path, specs }) => `${path} (${figure(specs)})`);
  return (
    <Card title={count(kept.length, "old spec stays", "old specs stay")}>
      {reasons.map(([reason, own]) => {
        const summary = (
          <>
            <span class="grow">
              <strong>{reason}</strong> <span class="muted">{REASONS[reason]}</span>
            </span>
            <span>{figure(own.length)}</span>
          </>
        );
        return (
          <Fold key={reason} summary={summary}>
            {reason === "referenced" && most.length > 0 && <p class="muted">Most are kept by {most.join(", ")}.</p>}
            <Lines items={own} noun={`specs kept as ${reason}`}>
              {({ path }): VNode => <span class="path">{path}</span>}
            </Lines>
          </Fold>
        );
      })}
      {kept.length === 0 && <p class="empty">Nothing protects an old spec.</p>}
    </Card>
  );
}
