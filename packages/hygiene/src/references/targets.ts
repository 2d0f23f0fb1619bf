import { unescape as percentDecode } from "node:querystring";
import { addTo, groupBy } from "@squad/formats/internal";
import { fold, foldersAbove, inFolder, isWithin, nameOf } from "@squad/paths";

interface Mention {
  target: string;
  /** Where the path starts in the text. */
  at: number;
}

// Only ASCII can carry a name on: Japanese and Chinese run straight into a path, with no space.
const NAME_CANNOT_START = String.raw`(?<![a-z\d]_|[.-]|(?<!\\)[a-z\d])`;
const NAME_CAN_END = /(?![a-z\d-]|[._][a-z\d])/g;

/** The specs and bundles that other text can point at, under every name that they go by. */
export class Targets {
  private readonly byName = new Map<string, string[]>();
  private firstWords: RegExp | undefined;
  private longest = 0;
  private byLastPart: Map<string, string[]> | undefined;

  /** Each entry is a name, and what it stands for. */
  constructor(entries: Iterable<readonly [string, string]>) {
    for (const [name, target] of entries) {
      addTo(this.byName, fold(name), target);
      this.longest = Math.max(this.longest, Buffer.byteLength(name));
    }
  }

  /** What has this name. Names that differ only in case stand for each other, unless one is exactly right. */
  named(path: string): string[] {
    const targets = this.byName.get(fold(path)) ?? [];
    return targets.includes(path) ? [path] : targets;
  }

  /** What has this name, or else the bundle that it is in. */
  holding(path: string): string[] {
    const own = this.named(path);
    return own.length > 0 ? own : foldersAbove(path).flatMap((folder) => this.named(folder));
  }

  /** What has this name, in whatever folder. */
  endingIn(path: string): string[] {
    this.byLastPart ??= groupBy(this.byName.keys(), nameOf);
    const names = this.byLastPart.get(fold(nameOf(path))) ?? [];
    return names.flatMap((name) => (`/${name}`.endsWith(`/${fold(path)}`) ? (this.byName.get(name) ?? []) : []));
  }

  /** Wherever the text spells out a path from the project root. The longest name that fits counts. */
  *mentionsIn(text: string): Generator<Mention> {
    this.firstWords ??= patternOfFirstWords(this.byName.keys());
    for (const { index } of text.matchAll(this.firstWords)) {
      const [line = ""] = text.slice(index, index + 3 * this.longest).split(/[\r\n]/, 1);
      const plain = fold(line.includes("%") ? percentDecode(line) : line)
        .replace(/\\(?=[_ ()])/g, "")
        .replace(/\\+\/?/g, "/");
      let name = "";
      for (const end of plain.matchAll(NAME_CAN_END)) {
        if (this.byName.has(plain.slice(0, end.index))) name = plain.slice(0, end.index);
      }
      for (const target of this.byName.get(name) ?? []) yield { target, at: index };
    }
  }
}

function patternOfFirstWords(names: Iterable<string>): RegExp {
  const words = new Set(Array.from(names, (name) => /^[\w.-]+|^./su.exec(name)?.[0] ?? ""));
  const escaped = [...words].map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`${NAME_CANNOT_START}(?:${escaped.join("|") || "(?!)"})`, "gi");
}

/** Each path under its own name, and under the name of any symlinked root that leads to it. */
export function namesOf(paths: string[], aliases: Map<string, string>): [string, string][] {
  const names = paths.map((path): [string, string] => [path, path]);
  for (const [alias, real] of aliases) {
    for (const path of paths) {
      if (isWithin(real, path)) names.push([inFolder(alias, path.slice(real.length).replace(/^\//, "")), path]);
    }
  }
  return names;
}
