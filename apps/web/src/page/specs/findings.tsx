import type { VNode } from "preact";
import { groupBy, type Specs } from "../data.ts";
import { Fold } from "../parts/fold.tsx";
import { Next, Section, Tag } from "../parts/layout.tsx";
import { Lines } from "../parts/paged.tsx";
import { count, figure, RULE_MEANINGS, specCommandOn } from "../words.ts";

const TONES = { error: "bad", warning: "caution", note: "quiet" } as const;

export function FindingsSection({ specs }: { specs: Specs }): VNode {
  const { findings } = specs;
  if (findings.length === 0) return <Section title="Findings" lead="No broken links, clashing numbers or drift." />;
  const totals = groupBy(findings, ({ severity }) => severity).map(([severity, own]) => count(own.length, severity));
  return (
    <Section title="Findings" lead={`${totals.join(", ")}. The weightiest come first.`}>
      <div class="card">
        {groupBy(findings, ({ rule }) => rule).map(([rule, own], place) => {
          const severity = own[0]?.severity ?? "note";
          const summary = (
            <>
              <Tag tone={TONES[severity]}>{severity}</Tag>
              <span class="grow">
                <strong>{rule}</strong> <span class="muted">{RULE_MEANINGS[rule]}</span>
              </span>
              <span>{figure(own.length)}</span>
            </>
          );
          return (
            <Fold key={rule} summary={summary} startsOpen={place === 0}>
              <Lines items={own} noun={`${rule} findings`}>
                {({ path, line, message }): VNode => (
                  <div>
                    <div class="path">{`${path}:${line}`}</div>
                    {message}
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
