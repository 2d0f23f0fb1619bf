import { decode, readAnchors } from "@squad/formats/internal";
import { cached } from "../cache.ts";
import { isAbsence, LARGEST_SPEC, readScanned, sha256 } from "../files.ts";
import type { Survey } from "../survey.ts";

declare const OUTLINE_READER_ID: string;

/** The anchors of each of `paths` that is a Markdown file and can be read. */
export async function loadAnchors(survey: Survey, paths: Set<string>): Promise<Map<string, Set<string>>> {
  const { root, store } = survey.workspace;
  const specs = (await survey.outlines()).filter(({ path }) => paths.has(path));
  const unread = specs.filter(({ outline }) => outline.anchors === undefined);
  const key = sha256(OUTLINE_READER_ID + unread.map(({ textHash }) => textHash).join(""));
  const read = await cached(store, "anchors-1", key, async () =>
    unread.map((spec) => readAnchors(decode(readScanned(root, spec)))),
  );
  const anchors = new Map(unread.map(({ path }, index) => [path, new Set(read[index])]));
  for (const { path, outline } of specs)
    if (outline.anchors !== undefined) anchors.set(path, new Set(outline.anchors.split("\n")));
  for (const path of paths) {
    const text = anchors.has(path) ? null : readOtherFile(survey, path);
    if (text !== null) anchors.set(path, new Set(readAnchors(text)));
  }
  return anchors;
}

function readOtherFile({ workspace, world, exists }: Survey, path: string): string | null {
  if (!/\.(md|markdown)$/i.test(path) || path.startsWith("../") || !exists(path)) return null;
  try {
    const content = world.inspect(path)?.content;
    return content && content.size <= LARGEST_SPEC ? decode(world.read(path)) : null;
  } catch (error) {
    if (isAbsence(error)) return null;
    workspace.warn(
      `${path} cannot be read (${(error as NodeJS.ErrnoException).code}), so its anchors are not checked.`,
    );
    return null;
  }
}
