import type { VNode } from "preact";
import { type Address, hrefTo, setParams } from "../../address.ts";
import { Next, Section, Tile } from "../../parts/layout.tsx";
import { count, figure, squadCommand } from "../../words.ts";
import type { Specs } from "../data.ts";
import { AgeChart, ageRange } from "./age-chart.tsx";
import type { Search } from "./search.ts";
import { SpecTable } from "./spec-table.tsx";
import type { TableRow } from "./table-rows.ts";

interface Props {
  specs: Specs;
  rows: TableRow[];
  search: Search;
  params: Address["params"];
}

export function SpecsSection({ specs, rows, search, params }: Props): VNode {
  return (
    <Section title="Specs" lead="What there is, how old it is and what needs a look.">
      {/* A search's results come first, or on a phone they would be off the screen. */}
      {!search.query && <Overview specs={specs} params={params} />}
      <SpecTable specs={specs} total={rows.length} search={search} params={params} />
      {specs.verdicts.some(({ verdict }) => verdict === "done" || verdict === "report") && (
        <Next purpose="To plan the archiving of what is finished" line={squadCommand("tidy", ...specs.paths)} />
      )}
    </Section>
  );
}

function Overview({ specs, params }: Pick<Props, "specs" | "params">): VNode {
  const { rows, copies, findings, cleanup } = specs;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const noun = (amount: number, one: string): string => (amount === 1 ? one : `${one}s`);
  return (
    <div class="overview">
      <div class="tiles">
        <Tile value={figure(rows.length)} label={noun(rows.length, "spec")} />
        <Tile
          href={hrefTo("copies", params)}
          value={figure(copies.length)}
          label={`${noun(copies.length, "group")} of copies`}
          tone={copies.length > 0 ? "caution" : "good"}
        />
        <Tile
          href={hrefTo("findings", params)}
          value={figure(findings.length)}
          label={`${noun(findings.length, "finding")}, ${count(errors, "error")}`}
          tone={errors > 0 ? "bad" : findings.length > 0 ? "caution" : "good"}
        />
        <Tile
          href={hrefTo("cleanup", params)}
          value={cleanup ? figure(cleanup.remove.length) : "?"}
          label={`old ${noun(cleanup?.remove.length ?? 0, "file")} could go`}
          tone="info"
        />
      </div>
      <AgeChart
        specs={specs}
        chosen={ageRange(params.age)}
        onChoose={(range): void => setParams({ age: range?.label })}
      />
    </div>
  );
}
