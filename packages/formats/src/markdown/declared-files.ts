import type { SyntaxNode } from "@lezer/common";
import { classifyLabel, mayIntroduceChanges } from "./files-label.ts";
import { childrenOf, headingLevel, type Markdown } from "./markdown.ts";
import { pathsInEntry } from "./path-entry.ts";

// `**Files:** a.ts`, `**Files**:`, `Files to modify:`, or a line that is bold and nothing else.
const LABEL = /^[*_]*([^:*_`]{1,80})[*_]*(?: \([^()]*\))?(?::[*_]*(.*)|\*\*\s*)$/;
const PATH_COLUMN = /\b(files?|paths?|location)\b/i;
const ACTION_COLUMN = /^\W*(action|change|type|status|access)\W*$/i;
const ONLY_READ = /^\W*(read|read[- ]only|reference|unchanged|no changes?)\W*$/i;

/** The paths and globs under a `Files` heading or label and its variants, each once, in order. */
export function readDeclaredFiles(markdown: Markdown): string[] {
  return [...new Set(filesIn(markdown, markdown.blocks(), false))];
}

function filesIn(markdown: Markdown, blocks: SyntaxNode[], inherited: boolean): string[] {
  const found: string[][] = [];
  const sections: { level: number; declares: boolean }[] = [];
  // A label holds for the list or table that follows it, whatever the section says.
  let labelled: boolean | undefined;
  for (const block of blocks) {
    const level = headingLevel(block);
    if (level > 0) while ((sections.at(-1)?.level ?? 0) >= level) sections.pop();
    const inSection = sections.at(-1)?.declares ?? inherited;
    const declares = labelled ?? inSection;
    labelled = undefined;
    if (!declares && !inSection && !mayIntroduceChanges(markdown.source(block))) {
      if (level > 0) sections.push({ level, declares: false });
      continue;
    }
    const heading = markdown.heading(block);
    if (heading) {
      const kind = classifyLabel(heading.text);
      sections.push({ level, declares: kind ? kind === "changes" : inSection });
      if (inSection && !kind) found.push(pathsInEntry(heading.text.replace(/^\d+\.\s+/, "")));
    } else if (block.name === "Paragraph") {
      const paragraph = readParagraph(markdown.source(block), declares);
      found.push(paragraph.files);
      labelled = paragraph.labelled;
    } else if (block.name.endsWith("List")) {
      for (const item of block.getChildren("ListItem")) found.push(filesInItem(markdown, item, declares));
    } else if (block.name === "Table" && declares) found.push(filesInTable(markdown, block));
    else if (block.name === "FencedCode" && declares) found.push(filesInFence(markdown, block));
  }
  return found.flat();
}

function readParagraph(text: string, declares: boolean): { files: string[]; labelled: boolean | undefined } {
  let labelled: boolean | undefined;
  const files = text
    .trim()
    .split(/\r\n?|\n/)
    .flatMap((written) => {
      const line = written.trim();
      const [, label, rest = ""] = LABEL.exec(line) ?? [];
      const kind = label ? classifyLabel(label) : null;
      if (kind) {
        labelled = rest.trim() && kind === "changes" ? undefined : kind === "changes";
        return kind === "changes" ? pathsInEntry(rest) : [];
      }
      const paths = /^([*`]|\S+($| [-–—(]))/.test(line) && (labelled ?? declares) ? pathsInEntry(line) : [];
      if (paths.length === 0) labelled = undefined;
      return paths;
    });
  return { files, labelled };
}

function filesInItem(markdown: Markdown, item: SyntaxNode, declares: boolean): string[] {
  if (!declares && !mayIntroduceChanges(markdown.source(item))) return [];
  const [, first, ...nested] = childrenOf(item);
  if (!first) return [];
  if (!declares) return filesIn(markdown, [first, ...nested], false);
  const line = markdown.source(first).replace(/\s+/g, " ").trim();
  if (classifyLabel(LABEL.exec(line)?.[1] ?? "")) return filesIn(markdown, [first, ...nested], false);
  const paths = pathsInEntry(line);
  // Bullets under a path are remarks on it. Bullets under anything else are a group of paths.
  return paths.length > 0 ? paths : filesIn(markdown, nested, true);
}

function filesInTable(markdown: Markdown, table: SyntaxNode): string[] {
  const cellsOf = (row: SyntaxNode): string[] =>
    markdown
      .source(row)
      .trim()
      .replace(/^\|/, "")
      .split(/(?<!\\)\|/);
  const head = table.getChildren("TableHeader").flatMap(cellsOf);
  const paths = Math.max(
    0,
    head.findIndex((cell) => PATH_COLUMN.test(cell)),
  );
  const action = head.findIndex((cell) => ACTION_COLUMN.test(cell));
  return table
    .getChildren("TableRow")
    .map(cellsOf)
    .flatMap((cells) => (ONLY_READ.test(cells[action] ?? "") ? [] : pathsInEntry(cells[paths] ?? "")));
}

/** A plain list of paths. A drawn tree or a piece of code gives nothing: its names are not whole paths. */
function filesInFence(markdown: Markdown, fence: SyntaxNode): string[] {
  const code = fence
    .getChildren("CodeText")
    .map((text) => markdown.source(text))
    .join("");
  const lines = code.split(/[\r\n]+/).filter((line) => line.trim());
  const paths = lines.map((line) => (/^\S+\s*($|[#(–—-]|\/\/)/.test(line) ? pathsInEntry(line) : []));
  return paths.every((found) => found.length > 0) ? paths.flat() : [];
}
