import type { ComponentChildren, VNode } from "preact";

export type Tone = "good" | "caution" | "bad" | "info" | "queue" | "quiet";

interface Parent {
  children?: ComponentChildren;
}

export function Section({ title, lead, children }: Parent & { title: string; lead: string }): VNode {
  return (
    <section id={title.toLowerCase()} aria-label={title} tabIndex={-1}>
      <div class="heading">
        <h2>{title}</h2>
        <p>{lead}</p>
      </div>
      {children}
    </section>
  );
}

export function Card({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode {
  return (
    <div class="card">
      <div class="card-head">
        <h3>{title}</h3>
        {aside}
      </div>
      {children}
    </div>
  );
}

interface TileProps {
  value: string;
  label: string;
  tone?: Tone | undefined;
  href?: string | undefined;
}

export function Tile({ value, label, tone, href }: TileProps): VNode {
  const Box = href ? "a" : "div";
  return (
    <Box class="tile" href={href}>
      <strong data-tone={tone}>{value}</strong> <span>{label}</span>
    </Box>
  );
}

export function Tag({ tone = "quiet", children }: Parent & { tone?: Tone | undefined }): VNode {
  return (
    <span class="tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function Legend({ entries }: { entries: [tone: Tone, label: string][] }): VNode {
  return (
    <ul class="legend">
      {entries.map(([tone, label]) => (
        <li key={label} data-tone={tone}>
          {label}
        </li>
      ))}
    </ul>
  );
}

/** A box that scrolls, also by keyboard. */
export function Scroller({ label, children }: Parent & { label: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Next({ purpose, line }: { purpose: string; line: string }): VNode {
  return (
    <p class="next">
      {purpose}: <code>{line}</code>
    </p>
  );
}

/** Labels and their values, without those that have none. */
export function Facts({ rows }: { rows: [label: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** What a command printed. */
export function Printed({ text }: { text: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
    <pre class="printed" tabIndex={0}>
      {text.trimEnd()}
    </pre>
  );
}
