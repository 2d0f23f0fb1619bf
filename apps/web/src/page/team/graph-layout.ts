import type { Team } from "../data.ts";

export const NODE = { width: 236, height: 64 };
const GAP = { across: 16, down: 36 };
const MOST_NODES = 400;
const MOST_EDGES_TO_A_NODE = 20;

export interface GraphNode {
  id: string;
  dependsOn: string[];
  x: number;
  y: number;
}

interface GraphLayout {
  width: number;
  height: number;
  /** The top of each wave's row. */
  rows: number[];
  nodes: GraphNode[];
  edges: { from: string; to: string; path: string }[];
  nodesLeftOut: number;
}

/** A row for each wave, on one grid. Tasks are in the order of what they wait for, so that few edges cross. */
export function layOut(waves: Team["waves"]): GraphLayout {
  let room = MOST_NODES;
  const drawn = waves.flatMap((wave) => {
    const kept = wave.slice(0, room);
    room -= kept.length;
    return kept.length > 0 ? [kept] : [];
  });
  const [across, down] = [NODE.width + GAP.across, NODE.height + GAP.down];
  const widest = Math.max(...drawn.map((wave) => wave.length));
  const placed = new Map<string, GraphNode>();
  const pull = ({ dependsOn }: { dependsOn: string[] }): number => {
    const places = dependsOn.flatMap((id) => placed.get(id)?.x ?? []);
    return places.length > 0 ? places.reduce((sum, x) => sum + x) / places.length : widest * across;
  };
  drawn.forEach((wave, row) => {
    for (const [place, { id, dependsOn }] of wave.toSorted((a, b) => pull(a) - pull(b)).entries())
      placed.set(id, { id, dependsOn, x: place * across, y: row * down });
  });
  const nodes = [...placed.values()];
  return {
    width: widest * across - GAP.across,
    height: drawn.length * down - GAP.down,
    rows: drawn.map((_, row) => row * down),
    nodes,
    edges: nodes.flatMap((node) =>
      node.dependsOn
        .flatMap((id) => placed.get(id) ?? [])
        .slice(-MOST_EDGES_TO_A_NODE)
        .map((earlier) => ({ from: earlier.id, to: node.id, path: curve(earlier, node) })),
    ),
    nodesLeftOut: waves.flat().length - nodes.length,
  };
}

/** From the bottom of one to the top of the other. Past other waves it runs between their tasks, not under them. */
function curve(from: GraphNode, to: GraphNode): string {
  const [startX, startY, endX, endY] = [from.x + NODE.width / 2, from.y + NODE.height, to.x + NODE.width / 2, to.y];
  const bend = (x: number, y: number, toX: number): string =>
    `C${x} ${y + GAP.down * 0.6} ${toX} ${y + GAP.down * 0.4} ${toX} ${y + GAP.down}`;
  if (endY - startY <= GAP.down) return `M${startX} ${startY}${bend(startX, startY, endX)}`;
  const lane = endX > startX ? from.x + NODE.width + GAP.across / 2 : from.x - GAP.across / 2;
  return `M${startX} ${startY}${bend(startX, startY, lane)}V${endY - GAP.down}${bend(lane, endY - GAP.down, endX)}`;
}
