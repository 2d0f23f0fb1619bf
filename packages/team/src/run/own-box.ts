import { decode, type FileEdit, groupBy, type ReadFile, restoreMarks } from "@squad/formats/internal";
import type { AttemptTools } from "@squad/run/internal";
import { declares } from "../files/overlap.ts";

const SHORT_LIST = 200;

type Named = { id: string; title: string };

/**
 * Takes back a worker's edits to its own task's box or status, which the queue makes. So it does for `others`, which
 * would else pass for done, or for open again, unless the task declares their file.
 */
export function ownBoxOf(task: Named & { files?: string[] }, others: readonly Named[] = []): AttemptTools["ownBox"] {
  return (before, after, isChanged) => {
    const edits = new Map<string, FileEdit>();
    const restored: ReadFile = (path) => edits.get(path)?.bytes ?? after(path);
    const restore = (each: Named): void => {
      for (const edit of restoreMarks(each, before, restored)) edits.set(edit.path, edit);
    };
    restore(task);
    for (const [path, inFile] of groupBy(others, ({ id }) => id.replace(/#[^#]*$/, ""))) {
      if (!isChanged(path)) continue;
      const [earlier, now] = [before(path), restored(path)];
      if (!earlier || !now || earlier.equals(now) || declares(task.files ?? [], path)) continue;
      // Each restoring reads the whole file, so in a long list only the boxes on changed lines get one.
      const known = new Set(decode(earlier).split("\n"));
      const changed = decode(now)
        .split("\n")
        .filter((line) => !known.has(line))
        .join("\n");
      const isTouched = ({ title }: Named): boolean => inFile.length <= SHORT_LIST || changed.includes(title);
      inFile.filter(isTouched).forEach(restore);
    }
    return [...edits.values()];
  };
}
