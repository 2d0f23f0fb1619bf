import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { figure } from "../words.ts";

interface Props<Item> {
  items: Item[];
  size?: number;
  /** What the items are, in the plural. */
  noun: string;
  /** Another value starts again at the first page. */
  filter?: string | undefined;
  children(shown: Item[]): ComponentChildren;
}

/** Every long list goes through this, so the size of a project does not decide how much is drawn. */
export function Paged<Item>({ items, size = 10, noun, filter, children }: Props<Item>): VNode {
  const first = { filter, page: 0, height: 0 };
  const [turned, setTurned] = useState(first);
  const list = useRef<HTMLDivElement>(null);
  const place = turned.filter === filter ? turned : first;
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(place.page, last);
  const [start, end] = [page * size, Math.min(items.length, (page + 1) * size)];
  // A button that is `disabled` would drop the keyboard's focus.
  const turn = (name: string, sign: string, to: number): VNode => (
    <button
      type="button"
      aria-label={`${name} page of ${noun}`}
      aria-disabled={to === page}
      onClick={(): void => setTurned({ filter, page: to, height: list.current?.offsetHeight ?? 0 })}
    >
      {sign}
    </button>
  );
  // The buttons are above the list, and the list never shrinks, so they stay under the pointer.
  return (
    <>
      {last > 0 && (
        <div class="pager">
          <span>{`${figure(start + 1)}–${figure(end)} of ${figure(items.length)}`}</span>
          {turn("First", "«", 0)}
          {turn("Previous", "‹", Math.max(0, page - 1))}
          {turn("Next", "›", Math.min(last, page + 1))}
          {turn("Last", "»", last)}
        </div>
      )}
      <div ref={list} class="page" style={{ minHeight: `${last > 0 ? place.height : 0}px` }}>
        {children(items.slice(start, end))}
      </div>
    </>
  );
}

interface LinesProps<Item> extends Omit<Props<Item>, "children"> {
  /** Needed where the items are replaced by fresh copies, so that a line keeps the focus. */
  keyOf?(item: Item): string;
  children(item: Item): ComponentChildren;
}

/** A paged list, with a line for each item. */
export function Lines<Item>({ children: line, keyOf, ...paging }: LinesProps<Item>): VNode {
  return (
    <Paged {...paging}>
      {(shown): VNode => (
        <ul class="lines">
          {shown.map((item) => (
            <li key={keyOf?.(item) ?? item}>{line(item)}</li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
