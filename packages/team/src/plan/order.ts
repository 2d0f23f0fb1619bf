import { TeamError } from "../team-error.ts";

const MOST_NAMED = 50;

/** All that `starts` lead to, each after all that it waits for. A cycle is an error that spells it out. */
export function inOrder<Node extends { id: string }>(
  starts: Iterable<Node>,
  waitsFor: (node: Node) => readonly Node[],
): Node[] {
  const ordered: Node[] = [];
  const states = new Map<Node, "entered" | "done">();
  const path: { node: Node; waits: readonly Node[]; next: number }[] = [];
  // Many nodes may share one long list, which is walked once.
  const walked = new Set<readonly Node[]>();
  function enter(node: Node): void {
    const state = states.get(node);
    if (state === "done") return;
    if (state === "entered") {
      const ids = path.map((step) => step.node.id);
      throw cycleError([...ids.slice(ids.indexOf(node.id)), node.id]);
    }
    states.set(node, "entered");
    const waits = waitsFor(node);
    path.push({ node, waits, next: walked.has(waits) ? waits.length : 0 });
  }
  for (const start of starts) {
    enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const node = step.waits[step.next++];
      if (node) enter(node);
      else {
        path.pop();
        walked.add(step.waits);
        states.set(step.node, "done");
        ordered.push(step.node);
      }
    }
  }
  return ordered;
}

function cycleError(ids: string[]): TeamError {
  const hidden = ids.length - MOST_NAMED;
  const named = hidden > 1 ? [...ids.slice(0, MOST_NAMED - 1), `(${hidden} more)`, ids[0]] : ids;
  return new TeamError("cycle", `These wait for each other in a cycle: ${named.join(" -> ")}. Remove one dependency.`);
}
