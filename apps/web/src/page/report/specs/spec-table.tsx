import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Address, hrefTo, setParams } from "../../address.ts";
import { Card, Tag } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paged.tsx";
import { Title } from "../../parts/title.tsx";
import { VerdictFilter, VerdictTag } from "../../parts/verdicts.tsx";
import { count, days, figure, some } from "../../words.ts";
import type { Specs } from "../data.ts";
import { ageRange, toneOfAge } from "./age-chart.tsx";
import { Fate } from "./fate.tsx";
import type { Search } from "./search.ts";
import type { TableRow } from "./table-rows.ts";

const byText = new Intl.Collator(undefined, { numeric: true }).compare;

const ORDERS = {
  Title: (a, b): number => byText(a.title, b.title),
  Path: (a, b): number => byText(a.path, b.path),
  Verdict: (a, b): number => byText(a.judged?.verdict ?? "", b.judged?.verdict ?? ""),
  Age: (a, b): number => a.ageDays - b.ageDays,
  Changes: (a, b): number => a.changes - b.changes,
  Tasks: (a, b): number => a.linkedTasks.length - b.linkedTasks.length,
  Findings: (a, b): number => a.findings.length - b.findings.length,
} satisfies Record<string, (a: TableRow, b: TableRow) => number>;

type Column = keyof typeof ORDERS;

const COLUMNS = Object.keys(ORDERS) as Column[];
const TEXT_COLUMNS: Column[] = ["Title", "Path", "Verdict"];

interface Props {
  specs: Specs;
  total: number;
  search: Search;
  params: Address["params"];
}

export function SpecTable({ specs, total, search, params }: Props): VNode {
  const { verdict, sort, down } = params;
  const [range, column] = [ageRange(params.age), COLUMNS.find((name) => name === sort) ?? "Age"];
  const ofAge = useMemo(() => (range ? search.rows.filter(range.holds) : search.rows), [search, range]);
  const rows = useMemo(
    () =>
      ofAge
        .filter(({ judged }) => !verdict || judged?.verdict === verdict)
        .sort((a, b) => (down ? -1 : 1) * ORDERS[column](a, b)),
    [ofAge, verdict, column, down],
  );
  const box = useRef<HTMLDivElement>(null);
  function showEveryAge(): void {
    // This button is about to go, and the focus must not go with it.
    box.current?.querySelector<HTMLElement>(".chips button")?.focus();
    setParams({ age: null });
  }
  const filters = (
    <div class="filters" ref={box}>
      <span role="status">{rows.length < total && `${figure(rows.length)} of ${figure(total)}`}</span>
      {range && (
        <button type="button" aria-label="Show every age" onClick={showEveryAge}>
          {range.words} ×
        </button>
      )}
      <VerdictFilter
        verdicts={ofAge.map(({ judged }) => judged?.verdict)}
        chosen={verdict}
        onChoose={(chosen): void => setParams({ verdict: chosen })}
      />
    </div>
  );
  return (
    <Card title={search.query ? "Matching specs" : "All specs"} aside={filters}>
      <Paged items={rows} size={20} noun="specs" filter={[search.query, range?.label, verdict, column, down].join()}>
        {(shown): VNode => (
          <table class="specs" aria-label="Specs">
            <Head current={column} descending={Boolean(down)} />
            <tbody>
              {shown.map((row) => (
                <Row key={row.path} row={row} specs={specs} isOpen={row.path === params.spec} />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {rows.length === 0 && <p class="empty">{total > 0 ? "No spec matches." : "There are no specs yet."}</p>}
    </Card>
  );
}

function Head({ current, descending }: { current: Column; descending: boolean }): VNode {
  const direction = descending ? "descending" : "ascending";
  return (
    <thead>
      <tr>
        {COLUMNS.map((column) => {
          const [isCurrent, isText] = [column === current, TEXT_COLUMNS.includes(column)];
          const down = (isCurrent ? !descending : !isText) ? "1" : null;
          return (
            <th key={column} class={isText ? "" : "number"} aria-sort={isCurrent ? direction : undefined}>
              <button type="button" onClick={(): void => setParams({ sort: column, down })}>
                {column}
              </button>
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

function Row({ row, specs, isOpen }: { row: TableRow; specs: Specs; isOpen: boolean }): VNode {
  const { path, changes, linkedTasks, findings } = row;
  const amount = (value: number): string => (value > 0 ? "number" : "number zero");
  return (
    <>
      <tr>
        <td>
          <button
            type="button"
            class="plain"
            aria-expanded={isOpen}
            onClick={(): void => setParams({ spec: isOpen ? null : path })}
          >
            <Title text={row.title} />
          </button>
          {row.tags.map(([tone, text]) => (
            <Tag key={text} tone={tone}>
              {text}
            </Tag>
          ))}
        </td>
        <td class="path">{path}</td>
        <td class="whole">{row.judged && <VerdictTag verdict={row.judged.verdict} />}</td>
        <td class="number age" data-tone={toneOfAge(row)}>
          {days(row.ageDays)}
        </td>
        <td class={amount(changes)} data-label="Changes">
          {figure(changes)}
        </td>
        <td class={amount(linkedTasks.length)} data-label="Tasks" title={some(linkedTasks, 10)}>
          {figure(linkedTasks.length)}
        </td>
        <td class={amount(findings.length)} data-label="Findings">
          {findings.length > 0 ? (
            <a class="link" href={hrefTo("findings", { q: path })} aria-label={count(findings.length, "finding")}>
              {figure(findings.length)}
            </a>
          ) : (
            0
          )}
        </td>
      </tr>
      {isOpen && (
        <tr class="fate">
          <td colSpan={COLUMNS.length}>
            <Fate row={row} specs={specs} />
          </td>
        </tr>
      )}
    </>
  );
}
