import type { Plan } from "@squad/team";
import { shortener } from "@squad/words";
import { keptApart } from "./kept-apart.ts";

/** A flowchart: a box for each wave, arrows for dependencies, and dotted lines between tasks kept apart by files. */
export function mermaidOf(plan: Plan): string[] {
  const { waves } = plan;
  const tasks = waves.flat();
  const short = shortener(tasks.map(({ id }) => id));
  const nodes = new Map(tasks.map(({ id }, index) => [id, `t${index}`]));
  return [
    "flowchart LR",
    ...waves.flatMap((wave, n) => [
      `  subgraph wave${n + 1}["Wave ${n + 1}"]`,
      ...wave.map(({ id, title, agent }) => {
        const label = `${short(id)}: ${title}${agent ? ` (${agent})` : ""}`;
        return `    ${nodes.get(id)}["${asLabel(label)}"]`;
      }),
      "  end",
    ]),
    ...tasks.flatMap(({ id, dependsOn }) => dependsOn.map((other) => `  ${nodes.get(other)} --> ${nodes.get(id)}`)),
    ...keptApart(plan).map(({ a, b }) => `  ${nodes.get(a)} -.- ${nodes.get(b)}`),
  ];
}

/** Mermaid reads `#35;` as the character with that number. It takes `direction TB` as an order even in quotes. */
function asLabel(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/["#%&<>`\\$*;]|d(?=irection )/g, (character) => `#${character.charCodeAt(0)};`);
}
