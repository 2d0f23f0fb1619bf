import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Specs } from "../data.ts";
import { Section, Tile } from "../parts/layout.tsx";
import { count, figure } from "../words.ts";
import { AgeChart, type AgeRange } from "./age-chart.tsx";
import { SpecTable } from "./spec-table.tsx";

export function SpecsSection({ specs }: { specs: Specs }): VNode {
  const { rows, copies, findings, cleanup } = specs;
  const [range, setRange] = useState<AgeRange | null>(null);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const noun = (amount: number, one: string, many = `${one}s`): string => (amount === 1 ? one : many);
  return (
    <Section title="Specs" lead="What there is, how old it is and what needs a look.">
      <div class="overview">
        <div class="tiles">
          <Tile value={figure(rows.length)} label={noun(rows.length, "spec")} />
          <Tile
            href="#copies"
            value={figure(copies.length)}
            label={`${noun(copies.length, "group")} of copies`}
            tone={copies.length > 0 ? "caution" : "good"}
          />
          <Tile
            href="#findings"
            value={figure(findings.length)}
            label={`${noun(findings.length, "finding")}, ${count(errors, "error")}`}
            tone={errors > 0 ? "bad" : findings.length > 0 ? "caution" : "good"}
          />
          <Tile
            href="#cleanup"
            value={cleanup ? figure(cleanup.remove.length) : "?"}
            label={`old ${noun(cleanup?.remove.length ?? 0, "file")} could go`}
            tone="info"
          />
        </div>
        <AgeChart specs={specs} chosen={range} onChoose={setRange} />
      </div>
      <SpecTable specs={specs} range={range} onClearRange={(): void => setRange(null)} />
    </Section>
  );
}
