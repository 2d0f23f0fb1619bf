import { COMMAND_NAMES } from "./chat-commands.ts";

/** The agents or commands that the word before the cursor may be the start of, and what Tab adds to it. */
export function completionOf(beforeCursor: string, agents: string[]): { choices: string[]; addition: string } {
  const word = /^\/\w*$|(?<=^|\s)@\S*$/.exec(beforeCursor)?.[0];
  const known = [...COMMAND_NAMES.map((name) => `/${name}`), ...agents.map((name) => `@${name}`)];
  const choices = word ? known.filter((each) => each.toLowerCase().startsWith(word.toLowerCase())) : [];
  let shared = choices.length === 1 ? `${choices[0]} ` : (choices[0] ?? "");
  while (choices.length > 1 && !choices.every((choice) => choice.startsWith(shared))) shared = shared.slice(0, -1);
  return { choices, addition: shared.slice(word?.length) };
}
