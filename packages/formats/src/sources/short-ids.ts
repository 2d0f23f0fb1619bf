import { fold, nameOf } from "@squad/paths";

/**
 * The ids that a person may mean: one if `written` is unambiguous. It may be a whole id, its end (`T3`, `#3`,
 * `pay/T3`), or the start of a file's name or a story's key (`BACK-12`, `02-03`).
 */
export function matchTaskIds(written: string, ids: Iterable<string>): string[] {
  const all = [...ids];
  if (all.includes(written)) return [written];
  const short = fold(written.replaceAll("\\", "/")).replace(/^#/, "");
  if (short === "") return [];
  const ownOf = (id: string): string => (/\.\w+#/.test(id) ? id.slice(id.lastIndexOf("#") + 1) : nameOf(id));
  const unpadded = (text: string): string => text.replace(/(?<!\d)0+(?=\d)/g, "");
  const isFromFile = (id: string): boolean => /\.\w+#|\.(md|markdown)$/.test(id);
  const ways: ((id: string) => boolean)[] = [
    (id): boolean =>
      [id, id.replace(/\.(md|markdown)$/, "")].some((form) => `/${form}`.endsWith(`/${short}`)) ||
      id.endsWith(`#${short}`),
    (id): boolean => `/${id.replace(/tasks\.md#/, "")}`.endsWith(`/${short}`),
    (id): boolean => unpadded(ownOf(id)) === unpadded(short),
    (id): boolean =>
      /\d$/.test(short) && [" ", "-"].some((next) => unpadded(ownOf(id)).startsWith(unpadded(short) + next)),
  ];
  for (const way of ways) {
    const found = all.filter((id) => isFromFile(fold(id)) && way(fold(id)));
    if (found.length > 0) return found;
  }
  return [];
}
