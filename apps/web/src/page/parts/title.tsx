import type { VNode } from "preact";

/** A title from a Markdown file. What it has in backticks is set as code, and the rest stays as it was written. */
export function Title({ text, class: style }: { text: string; class?: string }): VNode {
  return (
    <bdi class={style}>
      {text.split(/(?<!`)`([^`]+)`(?!`)/).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <span key={index} class="literal">
            {part}
          </span>
        ),
      )}
    </bdi>
  );
}
