import type { OperationSummary } from "@squad/undo";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Fold } from "../parts/fold.tsx";
import { Next, Section, Tag } from "../parts/layout.tsx";
import { Lines } from "../parts/paged.tsx";
import { count, fileSize, when } from "../words.ts";
import { useLoaded } from "./api.ts";
import { Loading } from "./loading.tsx";
import { ActionButton } from "./notices.tsx";
import { undo } from "./undo.ts";

export function TrashView(): VNode {
  const trash = useLoaded<OperationSummary[]>("trash");
  // A person who comes back from a terminal may have changed it.
  useEffect(() => {
    addEventListener("focus", trash.reload);
    return (): void => removeEventListener("focus", trash.reload);
  }, []);
  return (
    <Section title="Trash" lead="What Squad has removed, moved or rewritten, newest first.">
      <div class="card flush">
        <Loading loaded={trash} doing="Reading the trash">
          {(operations): VNode =>
            operations.length === 0 ? (
              <p class="blank">The trash is empty. What a tidy or a cleanup changes is kept here.</p>
            ) : (
              <Lines items={operations} size={20} noun="operations" keyOf={({ operation }): string => operation}>
                {(summary): VNode => <Operation summary={summary} onUndone={trash.reload} />}
              </Lines>
            )
          }
        </Loading>
      </div>
      {Boolean(trash.data?.length) && <Next purpose="To delete operations for good" line="squad trash empty" />}
    </Section>
  );
}

function Operation({ summary, onUndone }: { summary: OperationSummary; onUndone(): void }): VNode {
  const { operation, label, at, state, worktree, paths, bytes } = summary;
  const head = (
    <>
      <span class="grow">
        <strong>{label}</strong> <span class="muted">{`${count(paths.length, "path")}, ${fileSize(bytes)}`}</span>
        {worktree && <span class="muted">, in {worktree}</span>}
      </span>
      <span class="muted">{when(at)}</span>
      <Tag tone={state === "applied" ? "good" : state === "undone" ? "quiet" : "caution"}>{state}</Tag>
    </>
  );
  return (
    <div class="operation">
      <Fold summary={head}>
        <p class="muted">
          Operation <code>{operation}</code>
        </p>
        <Lines items={paths} size={20} noun="paths">
          {(path): VNode => <span class="path">{path}</span>}
        </Lines>
      </Fold>
      <ActionButton
        label={`Undo ${label} of ${when(at)}`}
        isOff={state === "undone"}
        act={(): ReturnType<typeof undo> => undo(operation).finally(onUndone)}
      >
        Undo
      </ActionButton>
    </div>
  );
}
