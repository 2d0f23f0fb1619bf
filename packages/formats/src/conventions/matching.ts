import type { Convention, Layout } from "./convention.ts";

type Pattern = "bundles" | "work" | "records" | "reports" | "putAway" | "numbered";
type Method = "commandFor" | "stillNeeds" | "sign";

/** Makes the search for the first convention whose pattern of this name fits a path. */
export function firstMatching(name: Pattern): (conventions: Convention[], path: string) => Convention | undefined {
  // Most paths fit none, which one pattern made of them all tells in a fraction of the time.
  const anyOf = onceForEachList((conventions) => {
    const sources = conventions.flatMap((convention) => convention[name]?.source ?? []);
    return new RegExp(sources.join("|"), "i");
  });
  return (conventions, path) =>
    anyOf(conventions).test(path) ? conventions.find((convention) => convention[name]?.test(path)) : undefined;
}

/** Makes the function that asks each convention with this method in turn, and gives the first answer. */
export function firstAnswer<Name extends Method>(
  name: Name,
): (layout: Layout, path: string) => ReturnType<NonNullable<Convention[Name]>> | null {
  const methodsOf = onceForEachList((conventions) => conventions.flatMap((convention) => convention[name] ?? []));
  return ({ conventions, files }, path) => {
    for (const method of methodsOf(conventions)) {
      const answer = method(path, files);
      if (answer) return answer as ReturnType<NonNullable<Convention[Name]>>;
    }
    return null;
  };
}

function onceForEachList<Value>(make: (conventions: Convention[]) => Value): (conventions: Convention[]) => Value {
  const made = new WeakMap<Convention[], Value>();
  return (conventions) => made.get(conventions) ?? (made.set(conventions, make(conventions)).get(conventions) as Value);
}
