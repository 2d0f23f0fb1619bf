import { compileGiven } from "../protection/given-globs.ts";
import { compileGlob } from "../protection/globs.ts";
import type { Survey } from "../survey.ts";
import type { CopyRules } from "./copy-facts.ts";
import { ranking } from "./rank.ts";

/** A task keeps no copy, since it follows the copy's keeper. */
export function copyRules(survey: Survey, prefer: string[] = [], protect: string[] = []): CopyRules {
  const { settings } = survey.workspace;
  return {
    rankOf: ranking(compileGiven(survey, prefer), settings.keepOrder),
    patterns: [...settings.protect.map(compileGlob), ...compileGiven(survey, protect)],
    lifted: new Set(["linked"]),
  };
}
