import type { ComponentChildren, VNode } from "preact";
import type { Loaded } from "./api.ts";

interface Props<Data> {
  loaded: Loaded<Data>;
  /** What is being done meanwhile. */
  doing: string;
  children(data: Data): ComponentChildren;
}

export function Loading<Data>({ loaded: { data, problem, reload }, doing, children }: Props<Data>): VNode {
  if (data !== undefined) return <>{children(data)}</>;
  return (
    <div class="blank" role={problem ? "alert" : "status"}>
      <p class="reason">{problem ?? `${doing}…`}</p>
      {problem && (
        <button type="button" onClick={reload}>
          Try again
        </button>
      )}
    </div>
  );
}
