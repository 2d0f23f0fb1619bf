import MarkdownIt from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";

// With `html` off, markup in a spec is text. The tokens become elements one by one, never a string of HTML.
const parser = new MarkdownIt({ html: false });
type Token = ReturnType<typeof parser.parse>[number];

const FRONT_MATTER = /^---\r?\n(.*?)\r?\n---[ \t]*(\r?\n|$)/s;
const COMMENT = /(<!--.{0,500}?-->)/;
const BOX = /^\[([ xX])\] /;

interface Props {
  text: string;
  /** Where a link that stays in the project leads, or null if the page cannot show it. */
  hrefOf(target: string): string | null;
}

export function Markdown({ text, hrefOf }: Props): VNode {
  return useMemo(() => {
    const [whole = "", frontMatter] = FRONT_MATTER.exec(text) ?? [];
    return (
      <div class="markdown">
        {frontMatter && <pre>{frontMatter}</pre>}
        {elementsOf(parser.parse(text.slice(whole.length), {}), hrefOf)}
      </div>
    );
  }, [text, hrefOf]);
}

function elementsOf(tokens: Token[], hrefOf: Props["hrefOf"]): ComponentChild[] {
  const all: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    const startsItem = open.at(-2)?.token.tag === "li" && open.at(-2)?.children.length === 0;
    const element = closed ? container(closed.token, closed.children, hrefOf) : leaf(token, startsItem, hrefOf);
    (open.at(-1)?.children ?? all).push(element);
  }
  return all;
}

function container(token: Token, children: ComponentChild[], hrefOf: Props["hrefOf"]): ComponentChild {
  if (token.hidden) return children;
  // A spec's headings come below the page's own.
  if (/^h\d$/.test(token.tag)) return h(`h${Math.min(6, Number(token.tag[1]) + 2)}`, { class: token.tag }, children);
  if (token.tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (token.tag !== "a") return h(token.tag, null, children);
  const target = String(token.attrGet("href") ?? "");
  if (/^(https?|mailto):/i.test(target)) {
    return (
      <a href={target} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  }
  const href = hrefOf(target);
  return href ? <a href={href}>{children}</a> : <span title={target}>{children}</span>;
}

function leaf({ type, content, children }: Token, startsItem: boolean, hrefOf: Props["hrefOf"]): ComponentChild {
  switch (type) {
    case "inline": {
      const [first] = children ?? [];
      if (startsItem && first?.type === "text")
        first.content = first.content.replace(BOX, (_, mark) => (mark === " " ? "☐ " : "☑ "));
      return elementsOf(children ?? [], hrefOf);
    }
    case "code_inline":
      return <code>{content}</code>;
    case "fence":
    case "code_block":
      return <pre>{content}</pre>;
    case "softbreak":
    case "hardbreak":
      return type === "softbreak" ? "\n" : <br />;
    case "hr":
      return <hr />;
    case "image":
      return <span class="muted">[image{content && `: ${content}`}]</span>;
    default:
      // Tools leave their markers in comments. They stay in sight, since an agent reads them too.
      return content.split(COMMENT).map((part, place) =>
        place % 2 ? (
          <small key={part} class="muted">
            {part}
          </small>
        ) : (
          part
        ),
      );
  }
}
