// Looking for the ending first, and then back from it, is many times quicker than trying every word.
const ENDING =
  /\.(?:[cm]?[jt]sx?|astro|c|cc|cpp|cs|css|dart|exs?|go|graphql|h|hpp|html|java|json|kts?|lua|mdx?|php|prisma|proto|ps1|py|razor|rb|rs|scala|scss|sh|sql|svelte|swift|tf|toml|vue|xml|ya?ml|zig)(?![\w/(-]|\.\w)/g;
const NAME_CHARACTER = /[\p{L}\p{N}_.@/\\[\]()-]/u;
const ASCII_IN_NAME = Array.from({ length: 128 }, (_, code) => NAME_CHARACTER.test(String.fromCharCode(code)));
const NO_FILE =
  /^\/\/|^\/(home|users|tmp|etc|usr|var)\/|(^|\/)(path\/to|node_modules|dist|foo)\b|\.\.\.|(^|\/)\.\w+$|^[A-Z][a-z]+\.js$/;
const CREATES = /\b(creat(e|es|ing)|new|add|implement|write|scaffold)\b|\[[ xX]\]|新建|新增|创建/i;
const LONGEST_PATH = 200;
const MOST_FILES = 120;

function isInName(code: number): boolean {
  return code < 128 ? (ASCII_IN_NAME[code] as boolean) : NAME_CHARACTER.test(String.fromCharCode(code));
}

/** The files that a text names, one a line. A `+` leads those that it sets out to write. */
export function readNamedFiles(text: string): string {
  const named = new Map<string, boolean>();
  ENDING.lastIndex = 0;
  while (ENDING.test(text)) {
    const end = ENDING.lastIndex;
    let start = end;
    while (start > 0 && end - start < LONGEST_PATH && isInName(text.charCodeAt(start - 1))) start--;
    const written = plainName(text.slice(start, end));
    // After a wildcard, a variable or a tilde, it is the tail of something else.
    if (NO_FILE.test(written) || ("*}>~$".includes(text[start - 1] ?? " ") && !text.startsWith("**", start - 2)))
      continue;
    const path = "./".includes(written.charAt(0)) ? written.replace(/^(\.{0,2}\/)+/, "") : written;
    if (named.get(path)) continue;
    const before = text.slice(Math.max(0, start - 160), start);
    const after = text.slice(end, end + 12);
    named.set(path, CREATES.test(before.slice(before.lastIndexOf("\n") + 1)) || /^\W*new\b/i.test(after));
    if (named.size === MOST_FILES) break;
  }
  return Array.from(named, ([path, creates]) => (creates ? `+${path}` : path)).join("\n");
}

function plainName(name: string): string {
  return /[[(@\\]/.test(name) ? name.replace(/^.*\]\(|^[[(@]+/, "").replaceAll("\\", "/") : name;
}
