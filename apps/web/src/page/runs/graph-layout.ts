export const NODE_HEIGHT = 64;
const WIDTH = { least: 200, most: 280 };
const GAP = { across: 16, down: 36 };
const MOST_NODES = 2000;
const MOST_EDGES_TO_A_NODE = 20;

export interface Planned {
  id: string;
  dependsOn: string[];
}

export interface GraphNode extends Planned {
  x: number;
  y: number;
}

interface GraphLayout {
  nodeWidth: number;
  width: number;
  height: number;
  /** The top of each wave. */
  tops: number[];
  nodes: GraphNode[];
  edges: { from: string; to: string; path: string }[];
  nodesLeftOut: number;
}

/** Puts each task one wave after the last that it waits for. Tasks in a circle come last. */
export function wavesOf(tasks: Planned[]): Planned[][] {
  const waitingFor = new Map(tasks.map(({ id }): [string, Planned[]] => [id, []]));
  // How many of the tasks that each waits for have no wave yet.
  const open = new Map(tasks.map((task) => [task, 0]));
  const add = (task: Planned, amount: number): number => open.set(task, (open.get(task) ?? 0) + amount).get(task) ?? 0;
  for (const task of tasks) for (const id of task.dependsOn) if (waitingFor.get(id)?.push(task)) add(task, 1);
  const waves: Planned[][] = [];
  for (let wave = tasks.filter((task) => open.get(task) === 0); wave.length > 0; ) {
    waves.push(wave);
    wave = wave.flatMap(({ id }) => waitingFor.get(id) ?? []).flatMap((task) => (add(task, -1) === 0 ? task : []));
  }
  const circle = tasks.filter((task) => open.get(task) !== 0);
  return circle.length > 0 ? [...waves, circle] : waves;
}

/**
 * Waves go down one grid, and wrap to fit `room`, so nothing is ever off to the side. Tasks are in the order of what they
 * wait for, so that few edges cross.
 */
export function layOut(waves: Planned[][], room: number): GraphLayout {
  const widest = waves.reduce((most, wave) => Math.max(most, wave.length), 1);
  const columns = Math.max(1, Math.min(widest, Math.floor((room + GAP.across) / (WIDTH.least + GAP.across))));
  const nodeWidth = Math.min(WIDTH.most, Math.floor((room + GAP.across) / columns) - GAP.across);
  const [across, down] = [nodeWidth + GAP.across, NODE_HEIGHT + GAP.down];
  const placed = new Map<string, GraphNode>();
  const pull = ({ dependsOn }: Planned): number => {
    const places = dependsOn.flatMap((id) => placed.get(id)?.x ?? []);
    return places.length > 0 ? places.reduce((sum, x) => sum + x) / places.length : columns * across;
  };
  const tops: number[] = [];
  let top = 0;
  for (const wave of waves) {
    const kept = wave.slice(0, MOST_NODES - placed.size);
    if (kept.length === 0) continue;
    tops.push(top);
    for (let start = 0; start < kept.length; start += columns, top += down) {
      const row = kept.slice(start, start + columns).sort((a, b) => pull(a) - pull(b));
      for (const [place, { id, dependsOn }] of row.entries())
        placed.set(id, { id, dependsOn, x: place * across, y: top });
    }
  }
  const nodes = [...placed.values()];
  return {
    nodeWidth,
    width: columns * across - GAP.across,
    height: Math.max(0, top - GAP.down),
    tops,
    nodes,
    edges: nodes.flatMap((node) =>
      node.dependsOn
        .flatMap((id) => placed.get(id) ?? [])
        .slice(-MOST_EDGES_TO_A_NODE)
        .map((earlier) => ({ from: earlier.id, to: node.id, path: curve(earlier, node, nodeWidth) })),
    ),
    nodesLeftOut: waves.flat().length - nodes.length,
  };
}

/** From the bottom of one to the top of the other. Past other rows it runs between their tasks, not under them. */
function curve(from: GraphNode, to: GraphNode, width: number): string {
  const [startX, startY, endX, endY] = [from.x + width / 2, from.y + NODE_HEIGHT, to.x + width / 2, to.y];
  const bend = (x: number, y: number, toX: number): string =>
    `C${x} ${y + GAP.down * 0.6} ${toX} ${y + GAP.down * 0.4} ${toX} ${y + GAP.down}`;
  if (endY - startY <= GAP.down) return `M${startX} ${startY}${bend(startX, startY, endX)}`;
  const lane = endX > startX ? from.x + width + GAP.across / 2 : from.x - GAP.across / 2;
  return `M${startX} ${startY}${bend(startX, startY, lane)}V${endY - GAP.down}${bend(lane, endY - GAP.down, endX)}`;
}
