import type { VNode } from "preact";
import { groupBy } from "../../group-by.ts";
import { Fold } from "../../parts/fold.tsx";
import { Next, Section, Tag } from "../../parts/layout.tsx";
import { Lines } from "../../parts/paged.tsx";
import { count, figure, specCommandOn } from "../../words.ts";
import type { Specs } from "../data.ts";
import type { Search } from "./search.ts";
import { pathsOf } from "./table-rows.ts";

const TONES = { error: "bad", warning: "caution", note: "quiet" } as const;

export function FindingsSection({ specs, search }: { specs: Specs; search: Search }): VNode {
  if (specs.findings.length === 0)
    return <Section title="Findings" lead="No broken links, clashing numbers or drift." />;
  const findings = specs.findings.filter((each) => search.finds(pathsOf(each), `${each.rule} ${each.message}`));
  if (findings.length === 0) return <Section title="Findings" lead="No finding matches the search." />;
  const totals = groupBy(findings, ({ severity }) => severity).map(([severity, own]) => count(own.length, severity));
  return (
    <Section
      title="Findings"
      lead={`${totals.join(", ")}${search.query && " for this search"}. The weightiest come first.`}
    >
      <div class="card">
        {groupBy(findings, ({ rule }) => rule).map(([rule, own], place) => {
          const severity = own[0]?.severity ?? "note";
          const summary = (
            <>
              <Tag tone={TONES[severity]}>{severity}</Tag>
              <span class="grow">
                <strong>{rule}</strong> <span class="muted">{specs.meanings[rule]}</span>
              </span>
              <span>{figure(own.length)}</span>
            </>
          );
          return (
            <Fold key={rule + search.query} summary={summary} startsOpen={place === 0 || Boolean(search.query)}>
              <Lines items={own} noun={`${rule} findings`}>
                {({ path, line, message, fix }): VNode => (
                  <div>
                    <div class="path">{`${path}:${line}`}</div>
                    {message} {fix && !message.includes(fix) && <code>{fix}</code>}
                  </div>
                )}
              </Lines>
            </Fold>
          );
        })}
      </div>
      <Next purpose="To check again" line={specCommandOn(specs.paths, "check")} />
    </Section>
  );
}
