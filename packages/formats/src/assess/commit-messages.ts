// `git commit -m "…"`, also with the message in a here-document.
const COMMAND = /git commit -a?m ["'](?:\$\(cat <<\W{0,3}\w+\W?\r?\n)?([^\r\n]{8,200})/g;
const TYPE = /^\w+(\([^)]*\))?!?: */;
const COMPARED = 60;
const MOST_MESSAGES = 60;

/** The messages of the commits that a plan tells its reader to make, in order. */
export function readCommitMessages(text: string): string[] {
  if (!text.includes("git co")) return [];
  const messages = Array.from(text.matchAll(COMMAND), ([, message = ""]) => messageKey(message));
  return [...new Set(messages)].filter(Boolean).slice(-MOST_MESSAGES);
}

/** What stays the same when a message is copied: not its type, its case or its punctuation. */
export function messageKey(message: string): string {
  return message
    .replace(TYPE, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .slice(0, COMPARED);
}
