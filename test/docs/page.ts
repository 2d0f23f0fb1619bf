import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Slugger from "github-slugger";
import { marked, type Token } from "marked";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

type Step =
  | { kind: "file"; path: string; text: string }
  | { kind: "command"; line: string; status: number; output?: string }
  | { kind: "program"; language: string; text: string; output?: string };

export function listPages() {
  const inside = (folder: string) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
  const readmes = [...inside("packages"), ...inside("apps")].map((folder) => `${folder}/README.md`);
  return ["README.md", ...inside("docs"), ...inside("docs/guides"), ...readmes].filter(
    (page) => page.endsWith(".md") && existsSync(join(ROOT, page)),
  );
}

/** What a page asks to have done, in order. The notation is in docs/development.md. */
export function stepsOf(page: string) {
  const steps: Step[] = [];
  for (const token of tokensOf(page)) {
    const hidden = token.type === "html" && /^<!-- run:(.*?)-->/s.exec(token.raw)?.[1];
    if (hidden) steps.push({ kind: "command", line: hidden.trim(), status: 0 });
    if (token.type !== "code") continue;
    const [language = "", tag] = (token.lang ?? "").split(/\s+/);
    const previous = steps.at(-1);
    if (tag?.startsWith("file=")) steps.push({ kind: "file", path: tag.slice("file=".length), text: token.text });
    else if (tag === "output" && previous?.kind === "program") previous.output = token.text;
    else if (tag === "excerpt") continue;
    else if (tag) throw new Error(`${page}: a block here cannot be tagged "${tag}"`);
    else if (language === "console") steps.push(...commandsOf(token.text));
    else if (/^(js|ts|javascript|typescript)$/.test(language))
      steps.push({ kind: "program", language, text: token.text });
  }
  return steps;
}

function commandsOf(session: string): Step[] {
  return session.split(/^(?=\$ )/m).map((part) => {
    const [, line, output] = /^\$ ((?:.*\\\n)*.*)\n?([\s\S]*)/.exec(part) ?? [];
    if (!line) throw new Error(`a console block must start with "$ ", not with: ${part}`);
    return { kind: "command", line, status: Number(/# exit (\d+)$/.exec(line)?.[1] ?? 0), output };
  });
}

export function relativeLinksOf(page: string): string[] {
  return tokensOf(page)
    .flatMap((token) => (token.type === "link" || token.type === "image" ? [token.href] : []))
    .filter((href) => !URL.canParse(href));
}

export function anchorsOf(page: string) {
  const slugger = new Slugger();
  return tokensOf(page).flatMap((token) => (token.type === "heading" ? [slugger.slug(token.text)] : []));
}

function tokensOf(page: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), "utf8")), (token) => void tokens.push(token));
  return tokens;
}
