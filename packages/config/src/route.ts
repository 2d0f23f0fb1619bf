import type { CompiledAgent, CompiledRoute } from "./team.ts";

export interface Routing {
  /** Null is the coordinator. */
  agent: string | null;
  /** What decided: `@name`, a RegExp as it would be written, or a phrase. Null if nothing did. */
  rule: string | null;
  /** The text, without the `@name` that decided. */
  request: string;
}

export interface Routable {
  agents: Pick<CompiledAgent, "name" | "displayName">[];
  routes: Pick<CompiledRoute, "match" | "agent">[];
}

// Scripts that put no space between words have no word edges to respect.
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const WORD = /[\p{L}\p{N}\p{M}_]/u;

/** `@name` at the start wins; then the first RegExp that matches; then the longest whole phrase, in any case. */
export function routeRequest({ agents, routes }: Routable, text: string): Routing {
  const request = text.trim();
  const mentioned = routeMention(agents, request);
  if (mentioned) return mentioned;
  let best: Routing = { agent: null, rule: null, request };
  let longest = 0;
  const folded = fold(request);
  for (const { match, agent } of routes) {
    if (!Array.isArray(match)) {
      const pattern = new RegExp(match.regex, match.flags);
      if (pattern.test(request)) return { agent, rule: String(pattern), request };
      continue;
    }
    for (const rule of match) {
      const phrase = fold(rule);
      if (phrase.length <= longest || !holdsPhrase(folded, phrase)) continue;
      longest = phrase.length;
      best = { agent, rule, request };
    }
  }
  return best;
}

function routeMention(agents: Routable["agents"], text: string): Routing | undefined {
  if (!text.startsWith("@")) return undefined;
  const rest = text.slice(1).normalize("NFC");
  // The sort is stable, so a folder's name beats another agent's display name.
  const candidates = [
    ...agents.map(({ name }) => ({ agent: name, called: name.normalize("NFC") })),
    ...agents.map(({ name, displayName }) => ({ agent: name, called: displayName.normalize("NFC") })),
    { agent: null, called: "coordinator" },
  ].sort((a, b) => b.called.length - a.called.length);
  for (const { agent, called } of candidates) {
    const after = rest.slice(called.length);
    if (fold(rest.slice(0, called.length)) !== fold(called) || !/^[,:;.!?]*(\s|$)|^[,:，：、]/.test(after)) continue;
    return { agent, rule: `@${agent ?? called}`, request: after.replace(/^[,:;.!?，：、]*\s*/, "") };
  }
  return undefined;
}

function holdsPhrase(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at !== -1; at = text.indexOf(phrase, at + 1)) {
    if (!joined(text[at - 1], phrase[0]) && !joined(phrase.at(-1), text[at + phrase.length])) return true;
  }
  return false;
}

function joined(left = "", right = ""): boolean {
  return WORD.test(left) && WORD.test(right) && !UNSPACED.test(left + right);
}

function fold(text: string): string {
  // Through upper case, so that "ß" meets "SS". Lower case alone leaves a dot on "İ" and two forms of sigma.
  const lower = text.normalize("NFKC").toUpperCase().toLowerCase().replaceAll("i\u0307", "i").replaceAll("ς", "σ");
  return lower.replaceAll("’", "'").replace(/\s+/g, " ").trim();
}
