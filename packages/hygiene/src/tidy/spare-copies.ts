import { posix } from "node:path";
import { groupBy } from "@squad/formats/internal";
import { folderOf, inFolder, nameOf } from "@squad/paths";
import { chooseCopies } from "../fix/choose-copies.ts";
import { loadCopyFacts } from "../fix/load-copy-facts.ts";
import { ranking } from "../fix/rank.ts";
import { compileGlob } from "../protection/globs.ts";
import { within } from "../scan/roots.ts";
import type { Survey } from "../survey.ts";
import type { Judged } from "./assess-project.ts";

export interface Spare {
  /** The file or bundle that stays. */
  keeper: string;
  detail: string;
}

const COPY_MARK = /^copy of |([-_. ]+(v\d+|\d|copy( \d+)?|old|new|bak|backup|final|dup(licate)?)| ?\((\d+|copy)\))$/i;

/** By the path of the file or bundle that is spare. */
export async function findSpareCopies(survey: Survey, judged: Map<string, Judged>): Promise<Map<string, Spare>> {
  const spares = new Map([...namedAsCopies(judged), ...(await outranked(survey, judged))]);
  // Nothing goes in favour of what goes itself.
  return new Map([...spares].filter(([, { keeper }]) => !spares.has(keeper)));
}

/** What `duplicates --fix` removes. Outside the folders of specs, a folder called `reference` ranks below nothing. */
async function outranked(survey: Survey, judged: Map<string, Judged>): Promise<[string, Spare][]> {
  const { settings } = survey.workspace;
  const [isSpec, rank] = [within(survey.roots.standing), ranking([], settings.keepOrder)];
  const rankOf = (path: string): number | null => (isSpec(path) ? rank(path) : null);
  const rules = { rankOf, patterns: settings.protect.map(compileGlob), lifted: new Set(["linked" as const]) };
  const facts = await loadCopyFacts(survey, await survey.copies(settings.threshold), "none", rules);
  const units = groupBy(chooseCopies(facts, rules).matches, ({ copy }) => copy.bundle ?? copy.path);
  return [...units].flatMap(([path, matches]): [string, Spare][] => {
    const [first] = matches;
    const keeper = (first?.copy.bundle ? first.keeper.bundle : first?.keeper.path) ?? "";
    const isWhole = matches.every((match) => match.keeper.path === keeper + match.copy.path.slice(path.length));
    const isSame = matches.every(({ identical }) => identical);
    // What a near copy adds may be the work that goes on.
    if (!isWhole || (!isSame && judged.get(path)?.verdict === "live")) return [];
    const least = Math.floor(100 * Math.min(...matches.map(({ similarity }) => similarity)));
    return [
      [path, { keeper, detail: isSame ? `It is a copy of ${keeper}.` : `It is ${least}% the same as ${keeper}.` }],
    ];
  });
}

/** `x-v2.md` or `x (1).md`, beside an `x.md` with the same text. */
function namedAsCopies(judged: Map<string, Judged>): [string, Spare][] {
  const marked = [...judged.values()].filter(({ path, isBundle }) => !isBundle && COPY_MARK.test(stemOf(path)));
  return marked.flatMap(({ path, specs, verdict, evidence }): [string, Spare][] => {
    const isInUse = evidence.some(({ signal }) => signal === "place" || signal === "standing");
    if (verdict === "archived" || isInUse) return [];
    const keeper = inFolder(folderOf(path), stemOf(path).replace(COPY_MARK, "") + posix.extname(path));
    const isCopy = judged.get(keeper)?.specs[0]?.textHash === specs[0]?.textHash && !judged.get(keeper)?.isBundle;
    return isCopy ? [[path, { keeper, detail: `It is a copy of ${keeper}.` }]] : [];
  });
}

function stemOf(path: string): string {
  return nameOf(path).replace(/\.\w+$/, "");
}
