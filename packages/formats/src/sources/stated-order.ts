const ARROW = /[-─═=]*(?:→|⟶|➜|⇒|▶|►|[-─=]>)/;
const BRANCH = /^([\s│|]*)[├└+\\`][-─]/;
const DOWN = /^[\s│|]*[↓▼v⬇][\s│|↓▼v]*$/;
const CLAUSE_END =
  /\s[-–—]\s|[;；。()（）]|\.\s|,? (?:but|while|though|although|however)\b|, (?=(?:can|may|no|not|independent|should|blocks|enables)\b)/i;
// A clause that names another part, and does not wait for it.
const NO_WAIT =
  /\b(?:no|not|none|without|independent(?:ly)? (?:of|from)|parallel\w*|concurrent\w*|alongside|simultaneous\w*|may|might|optional\w*|recommended|suggested|ideally|can (?:integrate|use|reuse)|(?:pairs|works|goes) (?:well|best|naturally)|pairs with|complements|similar to|same priority)\b|可(?:以|能)?[與与和]|平行|統合(?:可能|でき|する(?:可能|場合|が))|통합 ?가능|\b(?:puede|pode|peut|kann) (?:se )?int[eé]gr|\b(?:sin|sem|sans|keine)\b|无|無|不依|并行|並行|並列|独立于|병렬|paralel/i;
const REVERSED =
  /\b(?:blocks|unblocks|enables|before|(?:required|needed|used) (?:by|for)|(?:prerequisite|foundation|basis) (?:for|of))\b|阻塞/i;
const WAITS = /\b(?:depends?|requires?|needs?|after|builds?|extends?)\b/i;
const ONLY_A_CHOICE =
  /\b(?:or sequential\w*|priority order|(?:recommended|suggested) (?:\w+ )?(?:order|sequence)|single developer)\b/i;
const WAITS_COLUMN = /(?<!in)depend|requires|after|blocked|prereq|依/i;

interface Stated<Name> {
  waiting: Name[];
  on: Name[];
}

/** Reads sentences, tables, arrows and drawn trees that say what waits for what. `named` finds the names in a text. */
export function readStatedOrder<Name>(lines: string[], named: (words: string) => Name[]): Stated<Name>[] {
  const stated: Stated<Name>[] = [];
  const drawn: { indent: number; names: Name[] }[] = [];
  let subject: { indent: number; names: Name[] } | undefined;
  let columns: string[] = [];
  let pointsDown = false;

  function readClauses(waiting: Name[], words: string): void {
    for (const clause of words.split(CLAUSE_END)) {
      // In "needs US1 and runs in parallel with US3", the first half counts.
      const [said = "", unsaid] = clause.split(NO_WAIT);
      if (unsaid !== undefined && !WAITS.test(said)) continue;
      const [before = "", after = ""] = said.split(REVERSED);
      stated.push({ waiting, on: named(before) }, { waiting: named(after), on: waiting });
    }
  }

  /** "US2 (P2): needs US1", "US2 depends on US1". Gives what the line is about. */
  function readSentence(line: string): Name[] {
    // In a drawing, names with a gap between them stand side by side.
    if (/\S {3,}\S/.test(line) && !WAITS.test(line)) return named(line);
    const cut = line
      .replace(/[(（][^()（）]*[)）]/g, (aside) => " ".repeat(aside.length))
      .search(
        /[:：←]|<-|\b(?:depends?|requires?|needs?|must|can|should|after|builds?|extends?|blocks?|before|enables?|is|are)\b|依赖|依賴|は|$/i,
      );
    const asides =
      line.slice(0, cut).match(/[(（][^()（）]*\b(?:depends?|requires?|needs?|after)\b[^()（）]*[)）]/gi) ?? [];
    const names = named(asides.reduce((head, aside) => head.replace(aside, ""), line.slice(0, cut)));
    readClauses(names, asides.join("") + line.slice(cut));
    return names;
  }

  for (const [at, line] of withLabels(lines).entries()) {
    if (!line.trim() || ONLY_A_CHOICE.test(line)) continue;
    const cells = /^\s*\|.*\|.*\|\s*$/.test(line) && /[\p{L}]/u.test(line) ? line.split("|").slice(1, -1) : null;
    if (cells) {
      const waiting = named(cells[0] ?? "");
      if (/^[\s|:-]+$/.test(lines[at + 1] ?? "")) columns = cells;
      for (const [index, head] of columns.entries()) {
        if (index === 0) continue;
        if (/^\W*blocks/i.test(head)) readClauses(waiting, `blocks ${cells[index]}`);
        else if (WAITS_COLUMN.test(head) && !NO_WAIT.test(head)) readClauses(waiting, cells[index] ?? "");
      }
      continue;
    }
    if (DOWN.test(line)) pointsDown = true;
    if (!/[\p{L}\p{N}]/u.test(line)) continue;
    const branch = BRANCH.exec(line);
    const indent = branch ? (branch[1]?.length ?? 0) + 1 : line.search(/\S/);
    const steps = line.replace(/^[^\p{L}\p{N}]+/u, "").split(ARROW);
    const own = readSentence(steps[0] ?? "");
    let last = own;
    for (const step of steps.slice(1)) {
      // "US2 → depends on US1" points the other way.
      if (/^\W*(?:depends?|requires?|needs?|after|can|no|independent)\b/i.test(step)) readClauses(last, step);
      else {
        const names = readSentence(step);
        stated.push({ waiting: names, on: last });
        if (names.length > 0) last = names;
      }
    }
    if (pointsDown && !branch) stated.push({ waiting: own, on: drawn.at(-1)?.names ?? [] });
    while ((drawn.at(-1)?.indent ?? -1) >= indent) drawn.pop();
    if (branch) stated.push({ waiting: own, on: drawn.at(-1)?.names ?? [] });
    drawn.push({ indent, names: last });
    // "Depends on: US1" on a line of its own is about the name above it.
    if (own.length > 0) subject = { indent: /^\s*(?:#|\*\*)/.test(line) ? -1 : indent, names: own };
    else if (
      subject &&
      indent > subject.indent &&
      /^\W*(?:depend|requires|needs|prereq|blocks|blocked|after)/i.test(line)
    ) {
      readClauses(subject.names, line);
    } else if (subject && indent <= subject.indent) subject = undefined;
    pointsDown = false;
  }
  return stated
    .map(({ waiting, on }) => ({ waiting, on: on.filter((name) => !waiting.includes(name)) }))
    .filter(({ waiting, on }) => waiting.length > 0 && on.length > 0);
}

/** A Mermaid chart labels a node once, as in `C[US1]`, and from then on calls it `C`. */
function withLabels(lines: string[]): string[] {
  const nodes = lines.flatMap((line) => [...line.matchAll(/\b(\w{1,30})\[([^[\]]{1,200})\]/g)]);
  const labels = new Map(nodes.map(([, node, label = ""]) => [node, label.replace(/[:：]/g, " ").replace(/ +/g, " ")]));
  const labelled = (line: string): string =>
    line.replace(/\b(\w+)(?:\[[^[\]]*\])?/g, (whole, node) => labels.get(node) ?? whole);
  return lines.map((line) => (line.includes("-->") ? labelled(line) : line));
}
