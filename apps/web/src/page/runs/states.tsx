import type { VNode } from "preact";
import { Tag, type Tone } from "../parts/layout.tsx";

// The states of a run and of its tasks, and the statuses of tasks that no run has had.
const TONES = new Map<string, Tone>([
  ...["merged", "closed"].map((state): [string, Tone] => [state, "good"]),
  ...["running", "working", "in_progress"].map((state): [string, Tone] => [state, "info"]),
  ...["delivered", "review", "queued", "verifying"].map((state): [string, Tone] => [state, "queue"]),
  ...["paused", "sent-back", "asking", "stopped", "blocked"].map((state): [string, Tone] => [state, "caution"]),
  ...["interrupted", "failed"].map((state): [string, Tone] => [state, "bad"]),
]);

export function toneOf(state: string): Tone {
  return TONES.get(state) ?? "quiet";
}

export function StateTag({ state }: { state: string }): VNode {
  return <Tag tone={toneOf(state)}>{state.replace(/[-_]/, " ")}</Tag>;
}
