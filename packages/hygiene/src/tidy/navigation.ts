import type { ProjectFiles } from "@squad/formats/internal";
import { nameOf } from "@squad/paths";
import type { Survey } from "../survey.ts";

const NAVIGATION =
  /(^|\/)(sidebars?[\w-]*\.(json|[cm]?[jt]s)|(mkdocs|_?toc|_quarto|\.pages|\.nav)(\.ya?ml)?|(docs|mint|_?meta|docfx)\.json|_meta\.[jt]sx?|astro\.config\.\w+|\.(vitepress|vuepress)\/[^/]+\.[cm]?[jt]s|index\.rst)$/i;
const TABLE_OF_CONTENTS = /(^|\/)(SUMMARY|_sidebar|_navbar|toc)\.md$/;

/** Whether a Markdown file is a site's navigation, as in mdBook or Docsify. */
export function isTableOfContents(path: string): boolean {
  return TABLE_OF_CONTENTS.test(path) && !path.includes(".planning/");
}

/** A site's navigation names its pages with no ending, from a folder of its own. Gives the file that names a page so. */
export function navigationOf({ statuses }: Survey, files: ProjectFiles): (page: string) => string | undefined {
  const pages = new Map<string, string>();
  for (const path of [...(statuses?.keys() ?? [])].filter((each) => NAVIGATION.test(each))) {
    for (const written of files.read(path)?.match(/[\p{L}\p{N}_./-]+/gu) ?? []) pages.set(pageName(written), path);
  }
  return (page) => (pages.size > 0 ? pages.get(pageName(page)) : undefined);
}

function pageName(path: string): string {
  return nameOf(path).replace(/\.(md|markdown|html)$/i, "");
}
