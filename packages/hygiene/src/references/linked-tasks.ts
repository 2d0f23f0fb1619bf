import { unescape as percentDecode } from "node:querystring";
import { addTo } from "@squad/formats/internal";
import { compareText, foldersAbove, projectPath } from "@squad/paths";
import * as v from "valibot";
import type { Survey } from "../survey.ts";
import { formerPaths } from "./former-paths.ts";
import { namesOf, Targets } from "./targets.ts";

/** A task that is not deleted, and the places where it may name a spec. */
export interface TaskLink {
  task: string;
  open: boolean;
  /** The path of a spec or a folder of them. `./` and `#anchor` are ignored. */
  spec?: string | undefined;
  /** Its title, description and the like, which are searched for paths. */
  text?: string | undefined;
}

/** The tasks of each spec, by id. */
export type LinkedTasks = Map<string, TaskLink[]>;

export const LinksSchema = v.union(
  [
    v.literal("none"),
    v.array(
      v.object({ task: v.string(), open: v.boolean(), spec: v.optional(v.string()), text: v.optional(v.string()) }),
    ),
  ],
  'Give a list of { task, open, spec, text }, or "none" if no task can be linked to a spec.',
);

export async function linkTasks(survey: Survey, links: TaskLink[] | "none"): Promise<LinkedTasks> {
  const linked: LinkedTasks = new Map();
  if (links === "none" || links.length === 0) return linked;
  const { bundles, roots, workspace } = survey;
  const paths = survey.specs.map((spec) => spec.path);
  const former = await formerPaths(survey, links.map(({ spec, text }) => `${spec} ${text}`).join("\n"));
  const targets = new Targets([...namesOf([...paths, ...bundles.specs.keys()], roots.aliases), ...former]);
  const under = new Map<string, string[]>();
  for (const path of paths) for (const folder of foldersAbove(path)) addTo(under, folder, path);

  for (const link of links.toSorted((a, b) => compareText(a.task, b.task))) {
    const spec = link.spec?.trim().replaceAll("\\", "/") ?? "";
    const spellings = spec ? [spec, percentDecode(spec.replace(/#.*/s, ""))] : [];
    const named = spellings.flatMap((spelling) => {
      const path = projectPath(workspace.root, spelling) ?? "";
      return under.has(path) ? [path, ...targets.named(path)] : targets.holding(path);
    });
    const mentioned = Array.from(targets.mentionsIn(`${spec}\n${link.text ?? ""}`), ({ target }) => target);
    for (const path of new Set([...named, ...mentioned].flatMap((target) => under.get(target) ?? target))) {
      addTo(linked, path, link);
    }
  }
  return linked;
}
