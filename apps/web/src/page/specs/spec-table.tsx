import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Specs } from "../data.ts";
import { Card, Tag } from "../parts/layout.tsx";
import { Paged } from "../parts/paged.tsx";
import { days, figure, some } from "../words.ts";
import { type AgeRange, toneOfAge } from "./age-chart.tsx";
import { matching, type TableRow, tableRows } from "./table-rows.ts";

const byText = new Intl.Collator(undefined, { numeric: true }).compare;

const ORDERS = {
  Title: (a, b): number => byText(a.title, b.title),
  Path: (a, b): number => byText(a.path, b.path),
  Age: (a, b): number => a.ageDays - b.ageDays,
  Changes: (a, b): number => a.changes - b.changes,
  Tasks: (a, b): number => a.linkedTasks.length - b.linkedTasks.length,
  Findings: (a, b): number => a.findings - b.findings,
} satisfies Record<string, (a: TableRow, b: TableRow) => number>;

type Column = keyof typeof ORDERS;

interface Order {
  column: Column;
  descending: boolean;
}

interface Props {
  specs: Specs;
  range: AgeRange | null;
  onClearRange(): void;
}

export function SpecTable({ specs, range, onClearRange }: Props): VNode {
  const [query, setQuery] = useState("");
  const [order, setOrder] = useState<Order>({ column: "Age", descending: false });
  const all = useMemo(() => tableRows(specs), [specs]);
  const sorted = useMemo(
    () => all.toSorted((a, b) => (order.descending ? -1 : 1) * ORDERS[order.column](a, b)),
    [all, order],
  );
  const rows = useMemo(() => matching(range ? sorted.filter(range.holds) : sorted, query), [sorted, range, query]);
  const filters = (
    <div class="filters">
      <span role="status">{rows.length < all.length && `${figure(rows.length)} of ${figure(all.length)}`}</span>
      {range && (
        <button type="button" aria-label="Show every age" onClick={onClearRange}>
          {range.words} ×
        </button>
      )}
      <input
        type="search"
        aria-label="Search specs"
        placeholder="Search titles, paths, tasks, tags"
        onInput={(event): void => setQuery(event.currentTarget.value)}
      />
    </div>
  );
  return (
    <Card title="All specs" aside={filters}>
      <Paged items={rows} size={20} noun="specs">
        {(shown): VNode => (
          <table class="specs" aria-label="Specs">
            <Head order={order} onOrder={setOrder} />
            <tbody>
              {shown.map((row) => (
                <Row key={row.path} row={row} />
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {rows.length === 0 && <p class="empty">{all.length > 0 ? "No spec matches." : "There are no specs yet."}</p>}
    </Card>
  );
}

function Head({ order, onOrder }: { order: Order; onOrder(order: Order): void }): VNode {
  const direction = order.descending ? "descending" : "ascending";
  return (
    <thead>
      <tr>
        {(Object.keys(ORDERS) as Column[]).map((column) => {
          const [isCurrent, isText] = [column === order.column, column === "Title" || column === "Path"];
          const next = { column, descending: isCurrent ? !order.descending : !isText };
          return (
            <th key={column} class={isText ? "" : "number"} aria-sort={isCurrent ? direction : undefined}>
              <button type="button" onClick={(): void => onOrder(next)}>
                {column}
              </button>
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

function Row({ row }: { row: TableRow }): VNode {
  const amount = (label: string, value: number, title?: string): VNode => (
    <td class={value > 0 ? "number" : "number zero"} data-label={label} title={title}>
      {figure(value)}
    </td>
  );
  return (
    <tr>
      <td>
        <bdi>{row.title}</bdi>
        {row.tags.map(([tone, text]) => (
          <Tag key={text} tone={tone}>
            {text}
          </Tag>
        ))}
      </td>
      <td class="path">{row.path}</td>
      <td class="number age" data-tone={toneOfAge(row)}>
        {days(row.ageDays)}
      </td>
      {amount("Changes", row.changes)}
      {amount("Tasks", row.linkedTasks.length, some(row.linkedTasks, 10))}
      {amount("Findings", row.findings)}
    </tr>
  );
}
