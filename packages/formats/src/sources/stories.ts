import type { Heading } from "./headings.ts";
import { PHASE, phaseOf, STORY, storyLabelOf } from "./list-groups.ts";
import type { ListItem, ListText } from "./list-items.ts";
import { readStatedOrder } from "./stated-order.ts";
import { idRanges } from "./task-text.ts";

/** Neighbouring items of one phase. */
interface Part {
  items: ListItem[];
  heading: Heading | undefined;
  /** Empty if it is no user story. */
  stories: string[];
  /** The places of the parts that it waits for. */
  after: number[];
}

const ABOUT_ORDER = /(?<!in)depend|execution order|completion order|依赖|依賴|依存|相依|의존|abhängig|зависим/i;
const SAYS_WHAT_IT_NEEDS =
  /^\P{L}*(?:depend\w*(?: on)?|prerequisites?|requires|blocked by|依赖|依賴|依存|前提)[^:：]{0,12}[:：]/iu;
const ALL_EARLIER =
  /\ball (?:the )?(?:previous|prior|preceding|earlier)\b|\b(?:on|requires|after) all (?:other )?(?:user )?stories/i;
// "After P1/P2", or "depends on the P1 stories".
const BY_PRIORITY = /\b(?:[Aa]fter|[Dd]epends? on|[Rr]equires?) (?:all |the )*(P\d(?:(?:[/,&+ ]|and){1,6}P\d)*)\b/;
const EARLIER = -1;
const MOST_PARTS = 500;

/** spec-kit's phases: stories start once what is above them is done, and any other phase waits for all above it. */
export function readStories(text: ListText, items: ListItem[]): Part[] {
  const parts = partsOf(items);
  if (new Set(parts.map(({ stories }) => stories.join()).filter(Boolean)).size < 2 || parts.length > MOST_PARTS) {
    return [{ items, heading: undefined, stories: [], after: [] }];
  }
  let shared = -1;
  for (const [place, part] of parts.entries()) {
    const since = Array.from({ length: place - shared - 1 }, (_, index) => shared + 1 + index);
    const isSameStory = (other: number): boolean =>
      parts[other]?.stories.some((story) => part.stories.includes(story)) === true;
    const stories = part.stories.length > 0 ? since.filter(isSameStory) : since;
    part.after = shared < 0 || (part.stories.length === 0 && since.length > 0) ? stories : [shared, ...stories];
    if (part.stories.length === 0) shared = place;
  }
  const named = (words: string): number[] => (ALL_EARLIER.test(words) ? [EARLIER] : placesNamed(parts, words));
  const stated = readStatedOrder(linesAboutOrder(text), named);
  for (const [place, { heading }] of parts.entries()) {
    const lines = heading?.prose.filter((line) => SAYS_WHAT_IT_NEEDS.test(line)) ?? [];
    const said = lines.map(
      (line) => `${heading?.text.replace(/[:：]/g, " ")}: ${line.replace(SAYS_WHAT_IT_NEEDS, "")}`,
    );
    stated.push(...readStatedOrder(said, named).map(({ on }) => ({ waiting: [place], on })));
  }
  for (const { waiting, on } of stated) {
    for (const place of waiting) {
      // A story may wait for a later one, unless a shared phase lies between them.
      const canWait = (other: number): boolean =>
        other !== place && (other < place || parts.slice(place, other + 1).every(({ stories }) => stories.length > 0));
      const others = on.includes(EARLIER) ? [...parts.keys()].slice(0, place) : on.filter(canWait);
      if (parts[place]?.stories.length) parts[place].after.push(...others);
    }
  }
  return withoutCycles(parts);
}

/** What the list's section on dependencies says of single tasks, such as "T008 blocks T009". */
export function statedTaskOrder(text: ListText): { waiting: string[][]; on: string[][] }[] {
  const lines = linesAboutOrder(text).filter((line) => /^\W*T\d/.test(line));
  return readStatedOrder(lines, (words) => idRanges(words).filter(([id]) => /^T/.test(id ?? "")));
}

function partsOf(items: ListItem[]): Part[] {
  const parts: Part[] = [];
  for (const item of items) {
    const heading = phaseOf(item) ?? item.heading?.path.find(({ level }) => level > 1);
    const last = parts.at(-1);
    if (last && last.heading === heading && (heading || storyLabelOf(item) === storyLabelOf(last.items[0] ?? item)))
      last.items.push(item);
    else parts.push({ items: [item], heading, stories: [], after: [] });
  }
  for (const part of parts) {
    const title = part.heading?.text ?? "";
    const labels = [...new Set(part.items.map(storyLabelOf))];
    const isShared = /^(?:\W*phase [\w.]+)?\W*(?:setup|foundation|polish)/i.test(title);
    const inTitle = storiesIn(title.replace(/[(（][^()（）]*(?:depend|after|requires)[^()（）]*[)）]/gi, ""));
    const labelled = labels.every((label) => label !== undefined) ? labels : [];
    part.stories = isShared ? [] : inTitle.length > 0 ? inTitle : labelled;
  }
  return parts;
}

/** "US1", "US1-US3", "User Stories 1 and 2". */
function storiesIn(words: string): string[] {
  return numbersIn(words.replace(/\bstories\b/gi, "Story"), STORY);
}

function numbersIn(words: string, name: string): string[] {
  const more = String.raw`((?: ?(?:[-–~,&+/、]|and|through|to|, and) ?(?:US)?\d+(?![\w.])){0,20})`;
  return [...words.matchAll(new RegExp(name + more, "gi"))].flatMap(([, first = "", rest = ""]) => {
    const numbers = [first.toLowerCase()];
    for (const [, range, next] of rest.matchAll(/([-–~]|through|to)? ?(?:US)?(\d{1,2})/gi)) {
      for (let n = range ? Number(numbers.at(-1)) + 1 : Number(next); n <= Number(next); n++) numbers.push(String(n));
    }
    return numbers;
  });
}

function placesNamed(parts: Part[], words: string): number[] {
  const stories = storiesIn(words);
  const phases = numbersIn(words.replace(/\bphases\b/gi, "Phase"), PHASE);
  const phase = new RegExp(PHASE, "i");
  const priorities: string[] = BY_PRIORITY.exec(words)?.[1]?.match(/P\d/g) ?? [];
  return parts.flatMap((part, place) => {
    const number = phase.exec(part.heading?.text ?? "")?.[1]?.toLowerCase() ?? "";
    const hasPriority = priorities.includes(/\bP\d\b/.exec(part.heading?.text ?? "")?.[0] ?? "");
    return hasPriority || phases.includes(number) || part.stories.some((story) => stories.includes(story)) ? place : [];
  });
}

function linesAboutOrder({ lines, headings }: ListText): string[] {
  const isAboutOrder = ({ level, text }: Heading): boolean =>
    level > 1 && ABOUT_ORDER.test(text) && !new RegExp(`${PHASE}|${STORY}`, "i").test(text);
  const sections = new Set(
    [...new Set(headings)].filter(
      (heading) => heading?.path.some(isAboutOrder) && !/parallel|within/i.test(heading.text),
    ),
  );
  return lines.filter((_, index) => sections.has(headings[index]));
}

/** Where stories name each other in a ring, the list's own order decides. */
function withoutCycles(parts: Part[]): Part[] {
  for (const [place, part] of parts.entries()) {
    const leadsBack = (start: number): boolean => {
      const reached = new Set([start]);
      for (const each of reached) for (const next of parts[each]?.after ?? []) reached.add(next);
      return reached.has(place);
    };
    part.after = [...new Set(part.after)].filter((other) => other < place || !leadsBack(other));
  }
  return parts;
}
