import type { VerdictEvidence } from "./assessment.ts";
import type { Signs } from "./signs.ts";

/** A bundle, or a file on its own: what is finished and archived as one. */
export interface Subject {
  path: string;
  isBundle: boolean;
  specs: { path: string; title?: string | null; outline: Signs }[];
}

/** A piece of evidence, with the verdict that it speaks for. */
export interface Clue extends VerdictEvidence {
  says: "archived" | "reference" | "live" | "done" | "report" | "abandoned" | "nothing";
  weight: number;
}

export const WEAK = 1;
export const FAIR = 2;
/** Enough by itself, where nothing speaks against it. */
export const STRONG = 3;

/** The path that a convention's patterns are tried on. */
export function patternPath({ path, isBundle }: Pick<Subject, "path" | "isBundle">): string {
  return isBundle ? `${path}/` : path;
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}
