import { groupBy, memoize } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import { type Evidence, type Problem, type Rule, someOf } from "../rule.ts";

// More than this says something of the spec as a whole.
const MOST_LISTED = 2;

export const missingFile: Rule<"missing-file"> = {
  name: "missing-file",
  meaning: "A declared file existed and is gone.",
  severity: "warning",
  advice: "Correct the path, or take it out of the spec.",
  find,
};

/** A declared file that never existed is still to be written, and is no finding. */
async function find({ survey, declaring, history }: Evidence): Promise<Problem[]> {
  const { exists, statuses } = survey;
  const absent = declaring
    .flatMap(({ specs }) => specs)
    .flatMap(({ path, outline }) =>
      outline.files.flatMap(([file, line]) => (exists(file) ? [] : { path, file, line })),
    );
  if (absent.length === 0) return [];
  const { files, renames } = await history();
  const byName = memoize(() => groupBy(statuses?.keys() ?? [], nameOf));
  const fateOf = (file: string): string => {
    const renamed = renames.get(file);
    if (renamed && exists(renamed)) return `is now ${renamed}.`;
    const [namesake, ...others] = byName(null).get(nameOf(file))?.filter(exists) ?? [];
    return namesake && others.length === 0 ? `is no longer there. Is it now ${namesake}?` : "has been removed.";
  };
  const gone = absent.filter(({ file }) => renames.has(file) || files.has(file) || statuses?.has(file));
  return [...groupBy(gone, ({ path }) => path)].flatMap(([path, own]): Problem[] => {
    if (own.length <= MOST_LISTED)
      return own.map(({ file, line }) => ({
        path,
        line,
        message: `It declares ${file}, which ${fateOf(file)}`,
        related: [file],
        weight: 0,
      }));
    const related = own.map(({ file }) => file);
    const message = `It may be obsolete: ${own.length} files that it declares have moved or gone (${someOf(related)}).`;
    return [{ path, line: own[0]?.line ?? 1, message, related, weight: 0 }];
  });
}
