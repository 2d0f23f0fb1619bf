import type { TidyItem } from "@squad/hygiene";
import type { VNode } from "preact";
import type { ShownPlan, Tidied, TidyWishes } from "../../../protocol.ts";
import { count, figure } from "../../words.ts";
import { post } from "../api.ts";
import { ActionButton } from "../notices.tsx";
import { undo } from "../undo.ts";
import { useDraft } from "../use-draft.ts";
import { TidyOptions } from "./tidy-options.tsx";

const MOST_FAILURES = 5;

interface Props {
  plan: ShownPlan;
  wishes: TidyWishes;
  isLoading: boolean;
  reload(): void;
  unticked: string[];
  onUnticked(paths: string[]): void;
}

export function isActedOn({ action }: TidyItem): boolean {
  return action === "archive" || action === "remove";
}

export function TidyBar({
  plan: { items, mend, planId },
  wishes,
  isLoading,
  reload,
  unticked,
  onUnticked,
}: Props): VNode {
  const [applied, setApplied] = useDraft<string | null>("tidied", null);
  const left = new Set(unticked);
  const planned = items.filter(isActedOn);
  const ticked = planned.filter(({ path }) => !left.has(path));

  async function apply(): Promise<{ text: string; isProblem: boolean }> {
    const result = await post<Tidied>("tidy", { ...wishes, planId, unticked }).finally(reload);
    setApplied(result.operation);
    const { failed } = result;
    const lines = failed.slice(0, MOST_FAILURES).map(({ message }) => message);
    const text =
      failed.length > 0
        ? [`${count(failed.length, "path was", "paths were")} left alone:`, ...lines].join("\n")
        : `Tidied ${count(result.planned, "item")}.`;
    return { text, isProblem: failed.length > 0 };
  }
  async function takeBack(operation: string): ReturnType<typeof undo> {
    // An undo that does not finish goes on in the Trash view.
    setApplied(null);
    return undo(operation).finally(reload);
  }

  const amount = (action: string): string => figure(ticked.filter((item) => item.action === action).length);
  const mending =
    mend.length > 0
      ? ` Links are mended in ${ticked.length < planned.length ? "up to " : ""}${count(mend.length, "file")}.`
      : "";
  return (
    <div class="card run" aria-busy={isLoading}>
      <div class="run-line">
        <div class="grow">
          <h3>
            {planned.length > 0
              ? `Tidy plan: archive ${amount("archive")}, remove ${amount("remove")}`
              : "Nothing to tidy"}
          </h3>
          <p class="muted">
            {planned.length > 0
              ? `Untick what should stay. It is one operation, which can be undone.${mending}`
              : "Nothing here is both finished and free to go."}
          </p>
        </div>
        <div class="actions">
          <button type="button" aria-disabled={isLoading} onClick={(): unknown => isLoading || reload()}>
            {isLoading ? "Judging…" : "Judge again"}
          </button>
          {planned.length > 1 && (
            <button
              type="button"
              onClick={(): void => onUnticked(ticked.length > 0 ? planned.map(({ path }) => path) : [])}
            >
              {ticked.length > 0 ? "Untick all" : "Tick all"}
            </button>
          )}
          {applied && <ActionButton act={(): ReturnType<typeof undo> => takeBack(applied)}>Undo the tidy</ActionButton>}
          {planned.length > 0 && (
            <ActionButton kind="primary" isOff={isLoading || ticked.length === 0} act={apply}>
              Apply to {count(ticked.length, "item")}
            </ActionButton>
          )}
        </div>
      </div>
      <TidyOptions wishes={wishes} />
    </div>
  );
}
