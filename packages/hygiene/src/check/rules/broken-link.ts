import { findBrokenLinks } from "../../links/broken-links.ts";
import type { Evidence, Problem, Rule } from "../rule.ts";

export const brokenLink: Rule<"broken-link"> = {
  name: "broken-link",
  meaning: "A link leads to no file.",
  severity: "error",
  advice: 'Correct the link, or take it out. "squad spec check --fix" mends each one that has one sure target.',
  find,
};

async function find({ survey }: Evidence): Promise<Problem[]> {
  return (await findBrokenLinks(survey)).map(({ path, line, written, target, meant }) => ({
    path,
    line,
    message: `The link to ${written} leads nowhere.${meant ? ` Was ${meant.link} meant?` : ""}`,
    fix: meant?.sure ? "squad spec check --fix" : null,
    related: [target],
    weight: 0,
  }));
}
