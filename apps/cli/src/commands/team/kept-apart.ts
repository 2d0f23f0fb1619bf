import type { Conflict, Plan } from "@squad/team";

/** The pairs that only their files keep apart. Those that dependencies separate anyway would drown them. */
export function keptApart({ waves, conflicts }: Plan): Conflict[] {
  const places = new Map(waves.flatMap((wave, n) => wave.map(({ id, dependsOn }) => [id, { wave: n, dependsOn }])));
  const waveOf = (id: string): number => places.get(id)?.wave ?? 0;
  // The tasks of a phase share one list, which may be long.
  const lastWaves = new Map<string[], number>();
  return conflicts.filter(({ a, b }) => {
    const ids = places.get(b)?.dependsOn ?? [];
    const last = lastWaves.get(ids) ?? ids.reduce((wave, id) => Math.max(wave, waveOf(id)), -1);
    lastWaves.set(ids, last);
    return last < waveOf(a);
  });
}
