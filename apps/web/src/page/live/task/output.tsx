import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LogWindow } from "../../../protocol.ts";
import { fileSize } from "../../words.ts";
import { useLoaded } from "../api.ts";
import { Loading } from "../loading.tsx";

const FOLLOW_MS = 500;
const NEAR_THE_END = 24;

/** Shows one window of the log, however long that is. It follows the end until the reader scrolls up. */
export function Output({ where, ifEmpty }: { where: { run: string; task: string }; ifEmpty: string }): VNode {
  const [place, setPlace] = useState<{ from?: number; to?: number }>({});
  const [isHeld, setHeld] = useState(false);
  const log = useLoaded<LogWindow>("log", { ...where, ...place });
  const isFollowing = !isHeld && Object.keys(place).length === 0;
  useEffect(() => {
    const timer = setTimeout(() => isFollowing && !log.isLoading && log.reload(), FOLLOW_MS);
    return (): void => clearTimeout(timer);
  }, [isFollowing, log.isLoading]);
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (!isHeld) box.current?.scrollTo(0, place.from === undefined ? box.current.scrollHeight : 0);
  }, [log.data?.start, log.data?.end]);

  const { start = 0, end = 0, size = 0 } = log.data ?? {};
  const move = (name: string, to: typeof place, isOff: boolean): VNode => (
    <button
      type="button"
      aria-disabled={isOff}
      onClick={(): void => {
        if (isOff) return;
        setPlace(to);
        setHeld(false);
        if (name === "Follow") box.current?.scrollTo(0, box.current.scrollHeight);
      }}
    >
      {name}
    </button>
  );
  return (
    <div class="card flush">
      <div class="pager">
        <span>
          {end - start < size
            ? `${fileSize(start)} to ${fileSize(end)} of ${fileSize(size)}`
            : isFollowing && "Following"}
        </span>
        {end - start < size && move("Start", { from: 0 }, start === 0)}
        {end - start < size && move("Earlier", { to: start }, start === 0)}
        {end - start < size && move("Later", { from: end }, end === size)}
        {move("Follow", {}, isFollowing)}
      </div>
      <Loading loaded={log} doing="Reading the output">
        {({ text }): VNode => (
          <pre
            ref={box}
            class="text log"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
            tabIndex={0}
            onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }): void =>
              setHeld(scrollHeight - scrollTop - clientHeight > NEAR_THE_END)
            }
          >
            {text || <span class="muted">{ifEmpty}</span>}
          </pre>
        )}
      </Loading>
    </div>
  );
}
