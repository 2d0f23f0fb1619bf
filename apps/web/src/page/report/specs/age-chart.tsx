import type { VNode } from "preact";
import { Card, Legend, type Tone } from "../../parts/layout.tsx";
import { count, figure } from "../../words.ts";
import type { Spec, Specs } from "../data.ts";

export interface AgeRange {
  label: string;
  words: string;
  tone: Tone;
  holds(spec: Spec): boolean;
}

const BUCKET_TONES = { fresh: "good", aging: "info", stale: "caution", ancient: "quiet" } as const;

// No bar lies across two buckets, which end at 7, 30 and 90 days.
const BARS: [upTo: number, label: string, bucket: keyof Specs["ages"]][] = [
  [1, "1d", "fresh"],
  [7, "1w", "fresh"],
  [14, "2w", "aging"],
  [30, "1mo", "aging"],
  [60, "2mo", "stale"],
  [90, "3mo", "stale"],
  [180, "6mo", "ancient"],
  [365, "1y", "ancient"],
  [730, "2y", "ancient"],
  [Number.POSITIVE_INFINITY, "more", "ancient"],
];

const RANGES = BARS.map(([upTo, label, bucket], place): AgeRange => {
  const from = (BARS[place - 1]?.[0] ?? -1) + 1;
  return {
    label,
    words: Number.isFinite(upTo) ? `${from} to ${count(upTo, "day")} old` : `over ${from - 1} days old`,
    tone: BUCKET_TONES[bucket],
    holds: ({ ageDays }) => ageDays >= from && ageDays <= upTo,
  };
});

export function ageRange(label: string | undefined): AgeRange | null {
  return RANGES.find((range) => range.label === label) ?? null;
}

export function toneOfAge(spec: Spec): Tone | undefined {
  return RANGES.find((range) => range.holds(spec))?.tone;
}

interface Props {
  specs: Specs;
  chosen: AgeRange | null;
  onChoose(range: AgeRange | null): void;
}

export function AgeChart({ specs: { rows, ages }, chosen, onChoose }: Props): VNode {
  const bars = RANGES.map((range) => ({ range, amount: rows.filter(range.holds).length }));
  const tallest = Math.max(1, ...bars.map(({ amount }) => amount));
  const legend = (["fresh", "aging", "stale", "ancient"] as const).map((bucket): [Tone, string] => [
    BUCKET_TONES[bucket],
    `${figure(ages[bucket])} ${bucket}`,
  ]);
  return (
    <Card title="Last changed within" aside={<Legend entries={legend} />}>
      <div class="chart">
        {bars.map(({ range, amount }) => (
          <button
            key={range.label}
            type="button"
            data-tone={range.tone}
            title={`Show the specs that are ${range.words}`}
            aria-pressed={range === chosen}
            onClick={(): void => onChoose(range === chosen ? null : range)}
          >
            <span class="amount">{amount > 0 && figure(amount)}</span>
            <span class="column" style={{ "--share": amount / tallest }} />
            <span class="axis">{range.label}</span>
            <span class="unseen">{`: ${count(amount, "spec")} ${range.words}`}</span>
          </button>
        ))}
      </div>
    </Card>
  );
}
