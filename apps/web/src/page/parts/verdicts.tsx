import type { VNode } from "preact";
import { figure } from "../words.ts";
import { Tag, type Tone } from "./layout.tsx";

const VERDICTS: Record<string, [Tone, meaning: string]> = {
  done: ["good", "Its work has shipped, or it is superseded or cancelled."],
  report: ["caution", "An agent's one-off write-up."],
  abandoned: ["bad", "Never finished, and left behind."],
  live: ["info", "Under way, in review or in a backlog."],
  reference: ["quiet", "Standing text, such as documentation or a record."],
  archived: ["quiet", "Already put away."],
  unknown: ["quiet", "The evidence is too thin, or disagrees."],
};

export interface Judged {
  verdict: string;
  evidence: { signal: string; detail: string }[];
}

export function VerdictTag({ verdict }: { verdict: string }): VNode {
  return <Tag tone={VERDICTS[verdict]?.[0]}>{verdict}</Tag>;
}

export function Evidence({ judged: { verdict, evidence } }: { judged: Judged }): VNode {
  return (
    <>
      <p>
        <VerdictTag verdict={verdict} /> {VERDICTS[verdict]?.[1]}
      </p>
      <ul class="evidence">
        {evidence.map((sign) => (
          <li key={sign}>{sign.detail}</li>
        ))}
      </ul>
    </>
  );
}

interface FilterProps {
  /** The verdict of each item. */
  verdicts: (string | undefined)[];
  chosen: string | undefined;
  onChoose(verdict: string | null): void;
}

export function VerdictFilter({ verdicts, chosen, onChoose }: FilterProps): VNode {
  const groups = Map.groupBy(verdicts, (verdict) => verdict);
  return (
    <fieldset class="chips" aria-label="Verdict">
      <button type="button" aria-pressed={!chosen} onClick={(): void => onChoose(null)}>
        All <span>{figure(verdicts.length)}</span>
      </button>
      {Object.entries(VERDICTS)
        .filter(([verdict]) => groups.has(verdict) || verdict === chosen)
        .map(([verdict, [tone, meaning]]) => (
          <button
            key={verdict}
            type="button"
            data-tone={tone}
            title={meaning}
            aria-pressed={verdict === chosen}
            onClick={(): void => onChoose(verdict === chosen ? null : verdict)}
          >
            {verdict} <span>{figure(groups.get(verdict)?.length ?? 0)}</span>
          </button>
        ))}
    </fieldset>
  );
}
