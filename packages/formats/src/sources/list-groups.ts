import { memoize } from "../collections.ts";
import { goalIn, type Heading } from "./headings.ts";
import { idMaker, type ListItem } from "./list-items.ts";

export const STORY = String.raw`(?:\bUS[- ]?|(?:\b(?:User )?Story|用户故事|使用者故事|用戶故事|ユーザーストーリー|사용자 스토리|Historia de Usuario|História de Usuário) ?#?)0*(\d+[a-z]?)(?![a-z\d])`;
export const PHASE = String.raw`(?:(?:\b(?:Phase|Fase|Stage|Chunk|Milestone)|阶段|階段|フェーズ|Фаза) ?|(?<![\d.])(?=\d{1,3} ?(?:단계|阶段|階段)))(\d+(?:\.\d+)?[a-z]?)(?![a-z\d])`;
const [NAMES_STORY, NAMES_PHASE] = [new RegExp(STORY, "i"), new RegExp(PHASE, "i")];

/** The heading of the story or phase that an item lies in. */
export function phaseOf({ heading }: ListItem): Heading | undefined {
  const path = heading?.path.filter(({ level }) => level > 1) ?? [];
  return path.find(({ text }) => NAMES_STORY.test(text)) ?? path.find(({ text }) => NAMES_PHASE.test(text));
}

/** The number in a label such as `[US1]`. */
export function storyLabelOf({ title }: ListItem): string | undefined {
  return /^(?:\[\w+\]\s*)*\[US-?0*(\d+[a-z]?)\]/i.exec(title)?.[1]?.toLowerCase();
}

/** Gives an item's story or phase, else the box above it, else its heading. */
export function groupFinder(
  path: string,
): (item: ListItem, parents: ListItem[]) => { group: string | null; goal: string | null } {
  const unique = idMaker();
  const groupOf = memoize((holder: Heading | ListItem | string) => {
    if (typeof holder === "string") return { group: `${path}#US${holder}`, goal: null };
    if ("id" in holder) return { group: `${path}#${unique(`${holder.id} ${holder.title}`)}`, goal: holder.text };
    return { group: `${path}#${unique(holder.text)}`, goal: goalIn(holder.prose) };
  });
  return (item, [top = item]) => {
    const parent = top.children.some(({ optional }) => !optional) ? top : undefined;
    const [phase, label] = [phaseOf(top), storyLabelOf(top)];
    const story = phase && NAMES_STORY.test(phase.text) ? phase : label;
    // The sections of a plan are whole tasks, and its title does not make them one piece of work.
    const holder = story ?? phase ?? parent ?? (item.files ? undefined : top.heading);
    return holder ? groupOf(holder) : { group: null, goal: null };
  };
}
