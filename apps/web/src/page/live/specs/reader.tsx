import { nameOf } from "@squad/paths";
import type { VNode } from "preact";
import { useCallback, useEffect, useRef } from "preact/hooks";
import type { SpecText } from "../../../protocol.ts";
import { hrefWith } from "../../address.ts";
import { Evidence, type Judged } from "../../parts/verdicts.tsx";
import { useLoaded } from "../api.ts";
import { Loading } from "../loading.tsx";
import { Markdown } from "./markdown.tsx";

interface Props {
  /** A file, or a bundle's folder. */
  path: string;
  file: string | undefined;
  judged: Judged | undefined;
}

export function Reader({ path, file, judged }: Props): VNode {
  const spec = useLoaded<SpecText>("spec", { path, file }, judged?.verdict);
  const from = spec.data?.path ?? "";
  const hrefOf = useCallback((target: string) => linkFrom(from, target), [from]);
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    box.current?.focus({ preventScroll: true });
    box.current?.scrollTo(0, 0);
    if ((box.current?.getBoundingClientRect().top ?? 0) < 0) box.current?.scrollIntoView();
  }, [path]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
    <article ref={box} class="card reader" tabIndex={0} aria-label={path}>
      <div class="card-head">
        <h3 class="path grow">{path}</h3>
        <a class="button" href={hrefWith({ spec: null, file: null })}>
          Close
        </a>
      </div>
      {judged && (
        <div class="judgement">
          <Evidence judged={judged} />
        </div>
      )}
      <Loading loaded={spec} doing="Reading it">
        {({ files, text }): VNode => (
          <>
            {files.length > 1 && (
              <nav class="tabs" aria-label="Files of the bundle">
                {files.map((each) => (
                  <a key={each} href={hrefWith({ file: each })} aria-current={each === from} title={each}>
                    {nameOf(each)}
                  </a>
                ))}
              </nav>
            )}
            <Markdown text={text} hrefOf={hrefOf} />
          </>
        )}
      </Loading>
    </article>
  );
}

/** Only a link to another Markdown file of the project is followed. */
function linkFrom(file: string, target: string): string | null {
  const base = `https://project.invalid/${file.split("/").map(encodeURIComponent).join("/")}`;
  try {
    const { origin, pathname } = new URL(target, base);
    const path = decodeURIComponent(pathname.slice(1));
    const isSpec = base.startsWith(`${origin}/`) && /\.(md|markdown)$/i.test(path) && path !== file;
    return isSpec ? hrefWith({ spec: path, file: null }) : null;
  } catch {
    return null;
  }
}
