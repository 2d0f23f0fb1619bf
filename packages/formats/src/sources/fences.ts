const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;

export interface Fences {
  /** For each line, whether it is code or a comment. */
  hidden: boolean[];
  /** The line of a fence that is never closed. */
  unclosed: number | null;
}

/** Plans quote Markdown that has fences of its own, which Markdown does not allow. They are read as they were meant. */
export function readFences(lines: string[]): Fences {
  const nested = scan(lines, true);
  return nested.unclosed === null ? nested : scan(lines, false);
}

function scan(lines: string[], mayNest: boolean): Fences {
  const open: { fence: string; line: number }[] = [];
  let inComment = false;
  const hidden = lines.map((line, index) => {
    const top = open.at(-1);
    if (!top && (inComment || /^ {0,3}<!--/.test(line))) {
      inComment = !line.includes("-->");
      return true;
    }
    const [, fence, info = ""] = FENCE.exec(line) ?? [];
    if (!fence || (top && !fence.startsWith(top.fence))) return top !== undefined;
    if (top && !info.trim()) open.pop();
    else if (!top || mayNest) open.push({ fence, line: index + 1 });
    return true;
  });
  return { hidden, unclosed: open[0]?.line ?? null };
}
