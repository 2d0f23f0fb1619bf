import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { figure } from "../words.ts";

interface Props<Item> {
  /** Another array starts again at the first page. */
  items: Item[];
  size?: number;
  /** What the items are, in the plural. */
  noun: string;
  children(shown: Item[]): ComponentChildren;
}

/** Every long list goes through this, so the size of a project does not decide how much is drawn. */
export function Paged<Item>({ items, size = 10, noun, children }: Props<Item>): VNode {
  const [place, setPlace] = useState({ items, page: 0 });
  const page = place.items === items ? place.page : 0;
  const last = Math.ceil(items.length / size) - 1;
  const [start, end] = [page * size, Math.min(items.length, (page + 1) * size)];
  // A button that is `disabled` would drop the keyboard's focus.
  const turn = (name: string, sign: string, to: number): VNode => (
    <button
      type="button"
      aria-label={`${name} page of ${noun}`}
      aria-disabled={to === page}
      onClick={(): void => setPlace({ items, page: to })}
    >
      {sign}
    </button>
  );
  return (
    <>
      {children(items.slice(start, end))}
      {last > 0 && (
        <div class="pager">
          <span aria-live="polite">{`${figure(start + 1)}–${figure(end)} of ${figure(items.length)}`}</span>
          {turn("First", "«", 0)}
          {turn("Previous", "‹", Math.max(0, page - 1))}
          {turn("Next", "›", Math.min(last, page + 1))}
          {turn("Last", "»", last)}
        </div>
      )}
    </>
  );
}

/** A paged list, with a line for each item. */
export function Lines<Item>({
  children: line,
  ...paging
}: Omit<Props<Item>, "children"> & { children(item: Item): ComponentChildren }): VNode {
  return (
    <Paged {...paging}>
      {(shown): VNode => (
        <ul class="lines">
          {shown.map((item) => (
            <li key={item}>{line(item)}</li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
