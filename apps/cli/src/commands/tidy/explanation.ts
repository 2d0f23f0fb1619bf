import type { TidyItem } from "@squad/hygiene";
import { type Block, command, quiet, strong } from "../../output/blocks.ts";

export function explanation(item: TidyItem): Block[] {
  const rows = item.evidence
    .filter(({ detail }) => detail !== item.held)
    .map(({ signal, detail }) => [quiet(signal), detail]);
  return [
    [strong(item.path), `: ${item.verdict}`],
    rows.length > 0 ? { rows } : "  Nothing says what it is.",
    outcomeOf(item),
  ];
}

function outcomeOf({ action, verdict, to, held, command: line = "" }: TidyItem): Block {
  if (action === "archive") return `It would be archived as ${to}.`;
  if (action === "remove") return "It would be removed.";
  if (action === "own-tool") return ["Its own tool must archive it: ", command(line)];
  if (held) return `It stays. ${held}`;
  return verdict === "abandoned" ? "It stays, unless you add --include abandoned." : "It stays.";
}
