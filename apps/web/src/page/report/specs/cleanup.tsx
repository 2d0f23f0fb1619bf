import type { VNode } from "preact";
import { groupBy } from "../../group-by.ts";
import { Fold } from "../../parts/fold.tsx";
import { Card, Next, Section, Tag } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { beyondGit, count, days, figure, some, specCommandOn } from "../../words.ts";
import type { Cleanup, Specs } from "../data.ts";
import { REASONS } from "./reasons.ts";
import type { Search } from "./search.ts";
import type { TableRow } from "./table-rows.ts";

const PROTECTORS_SHOWN = 3;

export function CleanupSection({ specs, search }: { specs: Specs; search: Search }): VNode {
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
  const going = cleanup.remove.filter(({ path }) => search.finds([path]));
  const kept = cleanup.protected.filter(({ path, reason }) => search.finds([path], reason));
  if (going.length + kept.length === 0)
    return <Section title="Cleanup" lead={`Nothing that is older than ${olderThan} matches the search.`} />;
  const lead = `What is older than ${olderThan}${search.query && " and matches the search"}. Newer specs always stay.`;
  return (
    <Section title="Cleanup" lead={lead}>
      <StillNeeded rows={search.rows} />
      <div class="halves">
        <Going files={going} query={search.query} />
        <Staying kept={kept} protectors={search.query ? [] : cleanup.protectors} query={search.query} />
      </div>
      <div>
        <Next purpose="To see this plan" line={line} />
        {cleanup.remove.length > 0 && <Next purpose="To apply all of it" line={`${line} --apply`} />}
      </div>
    </Section>
  );
}

/** A cleanup goes by age, so it can take what the verdicts would keep. */
function StillNeeded({ rows }: { rows: TableRow[] }): VNode | null {
  const paths = rows.flatMap(({ path, goes, judged }) =>
    goes && (judged?.verdict === "live" || judged?.verdict === "reference") ? path : [],
  );
  if (paths.length === 0) return null;
  return (
    <p class="callout" data-tone="caution">
      A cleanup goes by age. It would remove {count(paths.length, "file")} with the verdict live or reference, which{" "}
      <code>squad tidy</code> would keep: {some(paths)}.
    </p>
  );
}

function Going({ files, query }: { files: Cleanup["remove"]; query: string }): VNode {
  const rows = groupBy(files, ({ path, bundle }) => (bundle ? `${bundle}/` : path));
  return (
    <Card title={`${count(files.length, "file")} would go`}>
      <Lines items={rows} noun="files that would go" filter={query}>
        {([name, together]): VNode => (
          <>
            <span class="path grow">{name}</span>
            {name.endsWith("/") && <Tag>{count(together.length, "file")}</Tag>}
            {[...new Set(together.map(({ gitStatus }) => beyondGit(gitStatus)))].filter(Boolean).map((mark) => (
              <Tag key={mark} tone="caution">
                {mark}
              </Tag>
            ))}
            <span class="muted">{`${name.endsWith("/") ? "newest " : ""}${days(together[0]?.ageDays ?? 0)}`}</span>
          </>
        )}
      </Lines>
      {rows.length === 0 && !query && <p class="empty">Every old spec has a reason to stay.</p>}
    </Card>
  );
}

interface StayingProps {
  kept: Cleanup["protected"];
  protectors: Cleanup["protectors"];
  query: string;
}

function Staying({ kept, protectors, query }: StayingProps): VNode {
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
          <Fold key={reason + query} summary={summary} startsOpen={Boolean(query)}>
            {reason === "referenced" && most.length > 0 && <p class="muted">Most are kept by {most.join(", ")}.</p>}
            <Lines items={own} noun={`specs kept as ${reason}`}>
              {({ path, by }): VNode => (
                <>
                  <span class="path">{path}</span>
                  {by.length > 0 && <span class="muted">kept by {some(by)}</span>}
                </>
              )}
            </Lines>
          </Fold>
        );
      })}
      {kept.length === 0 && !query && <p class="empty">Nothing protects an old spec.</p>}
    </Card>
  );
}
