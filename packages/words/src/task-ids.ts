const LIST_TASK = /^(.*\.(?:md|markdown|json|ya?ml))#([^/]+)$/i;
// Backlog.md's `task-12 - Title.md`, GSD's `02-03-PLAN.md` and BMAD's `stories/1-2-title.md`.
const NUMBERED_FILE =
  /(?:\/([\w-]+-\d[\d.]*) - [^/]*|\/(\d[\d.-]*)-PLAN|(?:artifacts|stories)\/(\d+\w?[-.]\d[^/]*))\.md$/;

/** Gives a way to shorten these ids: a task keeps only as much of its path as tells it from the others. */
export function shortener(ids: readonly (string | null)[]): (id: string) => string {
  const lists = new Set(ids.flatMap((id) => LIST_TASK.exec(id ?? "")?.[1] ?? []));
  function shorten(id: string): string {
    const [, list, own = ""] = LIST_TASK.exec(id) ?? [];
    if (!list) return NUMBERED_FILE.exec(id)?.slice(1).find(Boolean) ?? id;
    if (lists.size <= 1) return own;
    const [name = "", folder] = list.split("/").reverse();
    return /^tasks\.md$/i.test(name) && folder ? `${folder}/${own}` : `${name}#${own}`;
  }
  const owners = new Map<string, string | null>();
  for (const id of new Set(ids)) if (id) owners.set(shorten(id), owners.has(shorten(id)) ? null : id);
  return (id) => (owners.get(shorten(id)) === null ? id : shorten(id));
}
