import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Fold } from "../../parts/fold.tsx";
import { Card, Tag } from "../../parts/layout.tsx";
import { Paged } from "../../parts/paged.tsx";
import { count, figure } from "../../words.ts";
import { useLoaded } from "../api.ts";
import { Loading } from "../loading.tsx";
import { type Comment, isOn, placeOf } from "./comments.ts";
import { type PatchFile, type PatchLine, readPatch } from "./read-patch.ts";

const LINES = { first: 300, more: 1000 };
const LONGEST_LINE = 5000;

interface Commenting {
  comments: Comment[];
  onComments(comments: Comment[]): void;
}

interface Props extends Commenting {
  where: { run: string; task: string };
  version: unknown;
  /** Its files may change with no event to say so. */
  isWorking: boolean;
}

export function Changes({ where, version, isWorking, ...commenting }: Props): VNode {
  const diff = useLoaded<string>("diff", where, version);
  const files = useMemo(() => readPatch(diff.data ?? ""), [diff.data]);
  const outdated = commenting.comments.filter(
    (comment) =>
      !files.some(({ path, lines }) => path === comment.path && lines.some((line) => isOn(comment, path, line))),
  );
  const refresh = isWorking && (
    <button type="button" aria-disabled={diff.isLoading} onClick={diff.reload}>
      Refresh
    </button>
  );
  return (
    <Loading loaded={diff} doing="Reading the changes">
      {(): VNode => (
        <>
          {outdated.length > 0 && (
            <Card title="Comments on lines that have changed since">
              {outdated.map((comment) => (
                <CommentBox key={placeOf(comment)} comment={comment} {...commenting} />
              ))}
            </Card>
          )}
          {files.length === 0 ? (
            <div class="card blank">
              <p>It has changed nothing yet.</p>
              {refresh}
            </div>
          ) : (
            <Card
              title={`${count(files.length, "file")} changed`}
              aside={
                <div class="actions">
                  <span class="muted">Choose a line's number to comment on it.</span>
                  {refresh}
                </div>
              }
            >
              <Paged items={files} size={20} noun="files">
                {(shown): VNode[] =>
                  shown.map((file) => <File key={file.path + file.remark} file={file} {...commenting} />)
                }
              </Paged>
            </Card>
          )}
        </>
      )}
    </Loading>
  );
}

function File({ file: { path, remark, lines }, comments, onComments }: Commenting & { file: PatchFile }): VNode {
  const [most, setMost] = useState(LINES.first);
  const amount = (kind: PatchLine["kind"]): string => figure(lines.filter((line) => line.kind === kind).length);
  const summary = (
    <>
      <strong class="path grow">{path}</strong>
      {remark && <Tag>{remark}</Tag>}
      <span class="toned" data-tone="good">
        +{amount("added")}
      </span>
      <span class="toned" data-tone="bad">
        −{amount("removed")}
      </span>
    </>
  );
  return (
    <div class="patch">
      <Fold summary={summary} startsOpen>
        {lines.slice(0, most).flatMap((line, place) => {
          const comment = comments.find((each) => isOn(each, path, line));
          return [
            <div
              key={`${line.kind}${line.number}`}
              class={`side ${line.kind}${line.startsHunk && place > 0 ? " after-gap" : ""}`}
            >
              <button
                type="button"
                class="line-number"
                aria-label={`Comment on ${placeOf({ path, line })}`}
                tabIndex={place === 0 ? 0 : -1}
                onKeyDown={moveByArrow}
                onClick={(): unknown => comment || onComments([...comments, { path, line, text: "" }])}
              >
                {line.number}
              </button>
              <span>
                {line.text.length > LONGEST_LINE ? `${line.text.slice(0, LONGEST_LINE)}… (cut here)` : line.text}
              </span>
            </div>,
            comment && (
              <CommentBox key={placeOf(comment)} comment={comment} comments={comments} onComments={onComments} />
            ),
          ];
        })}
        {lines.length > most && (
          <button type="button" class="more" onClick={(): void => setMost(most + LINES.more)}>
            Show more of {count(lines.length - most, "line")}
          </button>
        )}
      </Fold>
    </div>
  );
}

/** A file is one stop for Tab, and the arrow keys move between its lines. */
function moveByArrow(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(event.target instanceof HTMLElement)) return;
  event.preventDefault();
  const numbers = [...(event.target.closest(".patch")?.querySelectorAll<HTMLElement>(".line-number") ?? [])];
  numbers[numbers.indexOf(event.target) + step]?.focus();
}

function CommentBox({ comment, comments, onComments }: Commenting & { comment: Comment }): VNode {
  const input = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!comment.text) input.current?.focus();
  }, []);
  const backToLine = (): void => input.current?.parentElement?.previousElementSibling?.querySelector("button")?.focus();
  function remove(): void {
    backToLine();
    onComments(comments.filter((each) => each !== comment));
  }
  return (
    <div class="comment">
      <textarea
        ref={input}
        aria-label={`Your comment on ${placeOf(comment)}`}
        placeholder="What should change here? It is sent with your other comments, from the bar below."
        rows={2}
        value={comment.text}
        onInput={({ currentTarget: { value: text } }): void =>
          onComments(comments.map((each) => (each === comment ? { ...comment, text } : each)))
        }
        onKeyDown={({ key }): void => {
          if (key === "Escape") (comment.text ? backToLine : remove)();
        }}
      />
      <button type="button" aria-label={`Remove the comment on ${placeOf(comment)}`} onClick={remove}>
        Remove
      </button>
    </div>
  );
}
