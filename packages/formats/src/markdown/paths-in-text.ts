import { asPath, NAMES_WITHOUT_EXTENSION } from "./path-entry.ts";

// Code, or a run of what paths are made of. Brackets count only around a whole folder name, as in `app/(shop)/[id]`.
const WORDS = /`([^`\n]+)`|(?:[\p{L}\p{N}\p{M}_.*/\\@~:#+-]|(?<=\/)[([][\w.[\]-]+[)\]](?=[/.])|\{[\w,.-]+\}){1,1001}/gu;
// With no folder before it, a name is a file only if it ends like one: `config.Load` and `user.name` are code.
const EXTENSIONS =
  "[cm]?[jt]sx?|astro|bicep|c|cc|cpp|cs|cshtml|csproj|css|csv|dart|erb|exs?|go|gradle|graphql|h|hcl|hpp|html|ini|ipynb|" +
  "java|json[cl]?|kts?|lock|lua|mdx?|mod|php|plist|prisma|proto|ps1|py|razor|rb|rs|rst|" +
  "sass|scala|scss|sh|sln|sql|svelte|svg|swift|tf|tfvars|toml|txt|vue|xaml|xml|ya?ml|zig";
const FILE_NAME = new RegExp(String.raw`^\.env|^\.\w+(ignore|rc)$|[\p{L}\p{N}*}\]]\.(${EXTENSIONS})$`, "u");
const NOT_A_PATH = /[\s'…]|^@|\.\.\.[^\w]|\.\.\.$|:\/|\{\{|\}\}|^[*/]+$|^[\w.-]+\.(com|org|io|dev)\//;
const PRODUCT = /^[A-Z]\w*\.js$/;
// `isRead/STATUS_OPENED` and `scan_started/failed` are alternatives, not folders.
const FOLDER = /^\.?[a-z][a-z\d-]+\/[\w./*{},()[\]-]*$/;

/** The paths anywhere in a sentence, each once. Commands, URLs, routes and names in code are left out. */
export function pathsInText(text: string): string[] {
  const words = text.replace(/\]\([^()\s]*\)/g, "] ").matchAll(WORDS);
  return [...new Set([...words].flatMap(([word, code]) => pathIn(code ?? withoutMarks(word), code !== undefined)))];
}

function withoutMarks(word: string): string {
  return word.replace(/[.:]+$/, "").replace(/^\*\*(?!\/)|^_(?=.*_$)|(?<=\.\w+)(\*\*|_)$/g, "");
}

function pathIn(written: string, isCode: boolean): string[] {
  const path = NOT_A_PATH.test(written) ? null : asPath(written, isCode);
  if (!path || (!isCode && PRODUCT.test(path))) return [];
  if (FILE_NAME.test(path) || NAMES_WITHOUT_EXTENSION.test(path)) return [path];
  if (written.startsWith("/")) return [];
  return /\/.*\.[a-z]+$/.test(path) || (FOLDER.test(path) && (isCode || /\/$|\*/.test(path))) ? [path] : [];
}
