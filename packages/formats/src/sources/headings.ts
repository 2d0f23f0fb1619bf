export interface Heading {
  level: number;
  text: string;
  line: number;
  /** The lines between it and the next heading. */
  prose: string[];
  /** The headings that it lies under, outermost first, and itself. */
  path: Heading[];
}

/** For each line, the heading that it is or lies under. */
export function headingsByLine(lines: string[], hidden: boolean[]): (Heading | undefined)[] {
  let current: Heading | undefined;
  return lines.map((line, index) => {
    const [, marks, text = ""] = (hidden[index] ? null : /^ {0,3}(#{1,6})\s+(.*)/.exec(line)) ?? [];
    if (marks) {
      const above = current?.path.filter(({ level }) => level < marks.length) ?? [];
      current = { level: marks.length, text: text.trim(), line: index + 1, prose: [], path: above };
      above.push(current);
    } else current?.prose.push(line);
    return current;
  });
}

/** What stands after a label such as `**Goal**:`. */
export function goalIn(lines: string[]): string | null {
  const label = /^[\s>*_-]*(?:(?:story )?goal|purpose|objective|目标|目標|目的)[*_ ]*[:：][*_ ]*/i;
  const line = lines.find((each) => label.test(each));
  return line?.replace(label, "").trim() || null;
}
