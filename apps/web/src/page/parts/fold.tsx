import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

interface Props {
  summary: ComponentChildren;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** What it holds is drawn only while it is open. */
export function Fold({ summary, startsOpen = false, children }: Props): VNode {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event): void => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && <div class="folded">{children}</div>}
    </details>
  );
}
