/** Gives a way to shorten these ids: a task of a list keeps only as much of its path as tells the lists apart. */
export function shortener(ids: readonly (string | null)[]): (id: string) => string {
  const listTask = /^(?:.*?\/)??([^/]*\/)?tasks\.md#([^/]+)$/i;
  const lists = new Set(ids.flatMap((id) => (id && listTask.test(id) ? [id.slice(0, id.lastIndexOf("#"))] : [])));
  return (id) => id.replace(listTask, lists.size > 1 ? "$1$2" : "$2");
}
