import { plainWords } from "./kind.ts";

const SAYS_NOTHING =
  /^(\d.*|.{0,2}|the|and|for|with|from|into|add|new|feat|feature|fix|refactor|chore|plan|spec|design|implement(ation)?|impl|requirement|brainstorm|task|test|doc|src|support|update|phase|system)$/;

/** The words of a name, a path or a sentence that say what it is about, each once and in the singular. */
export function topicWords(text: string): string[] {
  const words = plainWords(text.replace(/([a-z])([A-Z])/g, "$1 $2")).split(" ");
  return [...new Set(words.map((word) => word.replace(/(?<=\w{3})s$/, "")))].filter((word) => !SAYS_NOTHING.test(word));
}
