import type { VNode } from "preact";
import { Tag } from "../parts/layout.tsx";
import type { ShownTask } from "./tasks.ts";

export function TaskLine({ task: { label, title, status, tone, agent, reason, branch } }: { task: ShownTask }): VNode {
  return (
    <>
      <div class="grow">
        <span class="path">{label}</span> <bdi>{title}</bdi>
        {reason && <div class="muted reason">{reason}</div>}
        {branch && status !== "merged" && (
          <div class="muted">
            Its work: <code>{branch}</code>
          </div>
        )}
      </div>
      {agent && <span class="muted">{agent}</span>}
      <Tag tone={tone}>{status}</Tag>
    </>
  );
}
