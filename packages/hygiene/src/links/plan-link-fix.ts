import { unescape as percentDecode } from "node:querystring";
import { decode, groupBy, isTemplate, parseSpec } from "@squad/formats/internal";
import type { PlanItem } from "@squad/undo";
import { changedSinceTest } from "../check/changed-since.ts";
import { readScanned } from "../files.ts";
import { type SpecPlan, unapplied } from "../plan.ts";
import { followLink } from "../references/link-target.ts";
import { type Edit, pathEdit } from "../references/mend-links.ts";
import { canRewrite, rewrite } from "../references/rewrite.ts";
import type { Survey } from "../survey.ts";
import { findBrokenLinks } from "./broken-links.ts";
import { isMachinePath } from "./machine-paths.ts";
import { linkGuesser } from "./meant-link.ts";

export interface MendedLink {
  line: number;
  /** The path in the link, as it is written and as it will be. */
  from: string;
  to: string;
}

export interface LinkFixPlan extends SpecPlan {
  /** The specs that are rewritten. */
  mend: { path: string; links: MendedLink[] }[];
  /** The broken links that have no one sure target, or whose file is not UTF-8. They are left as they are. */
  unmended: { path: string; line: number; link: string }[];
}

interface Candidate {
  path: string;
  line: number;
  written: string;
  start: number;
  end: number;
}

// Editors and agents write `file:///home/…` and `C:\Users\…`. Each works on one machine, so `check` lets them be.
const LOCAL_ADDRESS = /^(?:file:\/\/(?=\/)|(?=[a-z]:[\\/]))([^#?]*?)(?::\d+(?:[:-]\d+)?)?(?=[#?]|$)/di;

/** Plans to mend each link that has one sure target. With `since`, only those that involve a path changed since then. */
export async function planLinkFix(survey: Survey, since: string | undefined): Promise<LinkFixPlan> {
  const { root } = survey.workspace;
  const isChosen = await changedSinceTest(survey, since);
  const isInScope = ({ path, written }: { path: string; written: string }): boolean =>
    isChosen(path) || isChosen(followLink(path, written, survey.exists));
  const broken = (await findBrokenLinks(survey)).filter(isInScope);
  const sure = groupBy(
    broken.filter(({ meant }) => meant?.sure),
    ({ path }) => path,
  );
  const candidates = (await survey.outlines()).flatMap((spec): Candidate[] => {
    const { path, outline } = spec;
    const hasMachinePath = outline.localAddresses || outline.links.some(([written]) => isMachinePath(root, written));
    if (!(sure.has(path) || hasMachinePath) || isTemplate(path) || !canRewrite(survey.world, path)) return [];
    const wanted = new Set(sure.get(path)?.map(({ written }) => written));
    return linksOf(path, decode(readScanned(root, spec))).filter(
      (link) =>
        wanted.has(link.written) ||
        (isMachinePath(root, link.written) &&
          !survey.exists(followLink(path, link.written, survey.exists)) &&
          isInScope(link)),
    );
  });
  const guess = await linkGuesser(survey, [...broken, ...candidates]);

  const mend: LinkFixPlan["mend"] = [];
  const items: PlanItem[] = [];
  const mended = new Set<string>();
  for (const [path, own] of groupBy(candidates, (link) => link.path)) {
    const links: MendedLink[] = [];
    const editsFor = (text: string): Edit[] =>
      own.flatMap((link) => {
        const meant = guess(link);
        if (!meant?.sure) return [];
        const edit = pathEdit(text, link, meant.link);
        links.push({ line: link.line, from: text.slice(link.start, link.end), to: edit.text });
        mended.add(`${path}\0${link.written}`);
        return edit;
      });
    const rewritten = rewrite(survey.world, path, editsFor);
    if (!rewritten) continue;
    mend.push({ path, links });
    // The offsets are those of the text that the scan saw.
    items.push({
      changes: [{ kind: "write", path, content: rewritten.content, expect: survey.spec(path)?.sha256 ?? "" }],
    });
  }
  const unmended = broken
    .filter(({ path, written }) => !mended.has(`${path}\0${written}`))
    .map(({ path, line, written }) => ({ path, line, link: written }));
  const rows = mend.map(({ path }) => [path]);
  return { ...unapplied({ label: "spec check --fix", items, rows, redirects: [] }), mend, unmended };
}

function linksOf(path: string, text: string): Candidate[] {
  const { content, markdown, addresses } = parseSpec(text);
  const local = addresses.flatMap(({ start, end }): Candidate[] => {
    const match = LOCAL_ADDRESS.exec(text.slice(start, end));
    if (!match?.[1]) return [];
    const written = percentDecode(match[1])
      .replaceAll("\\", "/")
      .replace(/^(?!\/)/, "/");
    return [{ path, line: markdown.lineAt(start), written, start, end: start + (match.indices?.[1]?.[1] ?? 0) }];
  });
  const plain = content.links.map(({ target, line, start, end }) => ({ path, line, written: target, start, end }));
  return [...plain, ...local].sort((a, b) => a.start - b.start);
}
