import {
  findNodeAtLocation,
  type JSONPath,
  type JSONVisitor,
  type Node,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import * as v from "valibot";
import { linesOf, type Mark, type ReadFile, SourceError, textAt } from "./task-source.ts";

export interface JsonFile {
  value: unknown;
  /** The value at a place in the file, checked. */
  take<Schema extends v.GenericSchema>(schema: Schema, place: JSONPath): v.InferOutput<Schema>;
  lineAt(place: JSONPath): number;
  /** The value of an object's field. A field that is missing is added only if `isNeeded`. */
  mark(place: JSONPath, field: string, done: unknown, isNeeded: boolean): Mark[];
}

export const Id = v.pipe(v.union([v.string(), v.number()]), v.transform(String), v.trim(), v.nonEmpty());
/** Tools and people write a text as a string, a list of lines or null. */
export const Prose = v.optional(
  v.pipe(
    v.unknown(),
    v.transform((value) =>
      Array.isArray(value) ? value.map((line) => `- ${asText(line)}`).join("\n") : asText(value),
    ),
  ),
  "",
);

function asText(value: unknown): string {
  return typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
}

export function parseJson(path: string, read: ReadFile, text: string = textAt(read, path)): JsonFile {
  let value: unknown;
  let tree: Node | undefined;
  const lineAtOffset = (offset: number): number => linesOf(text.slice(0, offset)).length;
  function ifNotTooDeep<T>(parse: () => T): T {
    try {
      return parse();
    } catch {
      throw new SourceError("bad-input", `${path} is nested too deeply to be a task list.`);
    }
  }
  const nodeAt = (place: JSONPath): Node | undefined => {
    tree ??= ifNotTooDeep(() => parseTree(text));
    return tree && findNodeAtLocation(tree, place);
  };
  const lineAt = (place: JSONPath): number => {
    const node = nodeAt(place);
    return node ? lineAtOffset(node.offset) : place.length > 0 ? lineAt(place.slice(0, -1)) : 1;
  };
  try {
    value = JSON.parse(text);
  } catch {
    const { cause, offset } = ifNotTooDeep(() => firstFault(text));
    throw new SourceError(
      "bad-input",
      `${path}:${lineAtOffset(offset)}: This is not valid JSON (${text.trim() ? cause : "it is empty"}). Mend it there.`,
    );
  }
  return {
    value,
    lineAt,
    take<Schema extends v.GenericSchema>(schema: Schema, place: JSONPath): v.InferOutput<Schema> {
      const result = v.safeParse(
        schema,
        place.reduce((at: unknown, key) => Object(at)[key], value),
        { abortEarly: true },
      );
      if (result.success) return result.output;
      const [{ path: inner = [], expected }] = result.issues;
      const where = [...place, ...inner.map(({ key }) => key as string | number)];
      const cause = expected?.startsWith('"')
        ? "is missing"
        : expected === "!0"
          ? "is empty"
          : `must be of type ${expected}`;
      throw new SourceError(
        "bad-input",
        `${path}:${lineAtOffset(ifNotTooDeep(() => offsetNear(text, where)))}: ${where.join(".") || "The file"} ${cause}. Mend it there.`,
      );
    },
    mark(place, field, done, isNeeded): Mark[] {
      const [key, written] = [`${place.length}.${field}.${place.length > 3 ? place.at(-1) : ""}`, JSON.stringify(done)];
      const node = nodeAt([...place, field]);
      if (node) return [{ path, key, start: node.offset, end: node.offset + node.length, done: written }];
      const last = nodeAt(place)?.children?.at(-1);
      if (!last || !isNeeded) return [];
      const space = /\s*$/.exec(text.slice(Math.max(0, last.offset - 200), last.offset))?.[0];
      const end = last.offset + last.length;
      return [{ path, key: `new ${key}`, start: end, end, done: `,${space}"${field}": ${written}` }];
    },
  };
}

// These two build no tree, which for a file of nothing but faults would take a hundred times its size in memory.

function firstFault(text: string): { cause: string; offset: number } {
  let fault: { cause: string; offset: number } | undefined;
  const onError: JSONVisitor["onError"] = (code, offset) => {
    fault ??= {
      cause: printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase(),
      offset,
    };
  };
  visit(text, { onError }, { disallowComments: true });
  return fault ?? { cause: "no value", offset: 0 };
}

/** Where the value at `place` starts, or else the innermost one around it. */
function offsetNear(text: string, place: JSONPath): number {
  let found = 0;
  function enter(offset: number, _length: number, _line: number, _column: number, pathOf: () => JSONPath): boolean {
    const isOnTheWay = pathOf().every((key, depth) => key === place[depth]);
    if (isOnTheWay) found = offset;
    return isOnTheWay;
  }
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onLiteralValue: (_, ...where) => void enter(...where) });
  return found;
}

/** Each part that is not empty, under its heading. */
export function sections(parts: Record<string, string>): string {
  const filled = Object.entries(parts).filter(([, text]) => text.trim());
  return filled.map(([heading, text]) => (heading ? `## ${heading}\n${text}` : text)).join("\n\n");
}

export function refuseTwins(file: JsonFile, path: string, place: JSONPath, entries: { id: string }[]): void {
  const seen = new Set<string>();
  for (const [index, { id }] of entries.entries()) {
    if (seen.has(id)) {
      throw new SourceError(
        "bad-input",
        `${path}:${file.lineAt([...place, index])}: Two tasks have the id ${id}. Give each its own.`,
      );
    }
    seen.add(id);
  }
}
