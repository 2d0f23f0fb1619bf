import { groupBy, isTemplate, numberOf } from "@squad/formats/internal";
import { folderOf, nameOf } from "@squad/paths";
import { type Evidence, type Problem, type Rule, someOf } from "../rule.ts";
import { mainSpecOf, type Work } from "../works.ts";

export const numberClash: Rule<"number-clash"> = {
  name: "number-clash",
  meaning: "Two specs have one number.",
  severity: "warning",
  advice: "Give the later one the next free number, and update what refers to it.",
  find,
};

async function find({ works }: Evidence): Promise<Problem[]> {
  const numbered = works.filter(({ path }) => numberOf(path) !== null && !isTemplate(path));
  return [...groupBy(numbered, ({ path }) => `${folderOf(path)}/${numberOf(path)}`).values()].flatMap(
    (group): Problem[] => {
      // `001-login-notes.md` and `001-login.ja.md` belong to `001-login`.
      const rivals = [...new Map(group.map((work) => [stemOf(work), work])).values()].filter(
        (work) => !group.some((other) => stemOf(work).startsWith(`${stemOf(other)}-`) && !work.isBundle),
      );
      const last = rivals.pop();
      if (!last || rivals.length === 0) return [];
      const message = `The number ${numberOf(last.path)} is also that of ${someOf(rivals.map(({ path }) => nameOf(path)))}.`;
      return [
        {
          path: mainSpecOf(last),
          line: 1,
          message,
          related: [last, ...rivals].map(({ path }) => path),
          weight: rivals.length,
        },
      ];
    },
  );
}

function stemOf({ path, isBundle }: Work): string {
  return isBundle ? nameOf(path) : nameOf(path).replace(/(\.[a-z-]+)+$/i, "");
}
