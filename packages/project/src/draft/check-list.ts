import { isSquadError } from "@squad/errors";
import { openTeamStore } from "@squad/registry";
import { isCheck } from "@squad/run/internal";
import { createTeam, type Plan, type PlannedTask } from "@squad/team";
import { some } from "@squad/words";

const MOST_NAMED = 20;

/** What Squad's own reader makes of a list, with no regard to the team's records. */
export interface ListReading {
  /** Null if it could not be read. */
  plan: Plan | null;
  /** The ticked ones too. */
  tasks: PlannedTask[];
  problem: string | null;
}

export interface Faults {
  /** The list cannot be used. */
  fatal: string[];
  /** It can, though not as well as it should. */
  minor: string[];
}

export async function readList(root: string, list: string): Promise<ListReading> {
  const store = await openTeamStore({ file: ":memory:" });
  try {
    const team = createTeam({ store, root });
    return {
      plan: await team.plan([list]),
      tasks: (await team.plan([list], { all: true })).waves.flat(),
      problem: null,
    };
  } catch (error) {
    if (!isSquadError(error)) throw error;
    return {
      plan: null,
      tasks: [],
      problem: error.code === "no-such-target" ? `There is no list in ${list}.` : error.message,
    };
  } finally {
    await store.close();
  }
}

export async function holdsList(root: string, path: string): Promise<boolean> {
  return (await readList(root, path)).tasks.some(({ id }) => id !== path);
}

/** `before` is the list that the agent was given, if there was one. */
export function faultsOf(list: string, { plan, tasks, problem }: ListReading, before: ListReading | null): Faults {
  if (!plan) return { fatal: [`${problem}`], minor: [] };
  const own = (id: string): string => id.replace(`${list}#`, "");
  const named = (ids: string[]): string => some(ids.map(own), MOST_NAMED);
  const open = plan.waves.flat();
  const fatal = [
    ...(tasks.length === 0 && plan.blocked.length === 0
      ? [`${list} has no task. Each is a line that starts with "- [ ] T001".`]
      : []),
    ...(!before && tasks.length > 0 && open.length === 0 && plan.blocked.length === 0
      ? [`Every box in ${list} is ticked. Leave them open.`]
      : []),
    ...plan.blockers.flatMap(({ id, waitsFor, onHold }) =>
      onHold || before?.plan?.blocked.includes(id)
        ? []
        : `${own(id)} waits for ${named(waitsFor)}, which cannot be done first.`,
    ),
  ];
  const warned = (plan.warnings ?? []).map(({ path, line, message }) => `${path}:${line}: ${message}`);
  // A wrong plan is worse than none, but what was wrong before is not the agent's doing.
  const wasSound = !before?.plan?.warnings?.length;
  const fileless = open.filter(({ files, title }) => files.length === 0 && !isCheck(title)).map(({ id }) => id);
  const [ids, titles] = [new Set(tasks.map(({ id }) => id)), tasks.map(({ title }) => title)];
  const isKept = ({ id, title }: PlannedTask): boolean => ids.has(id) || titles.some((each) => each.includes(title));
  const lost = tasks.length < (before?.tasks.length ?? 0) ? (before?.tasks ?? []).filter((task) => !isKept(task)) : [];
  const ticked = ({ plan: read, tasks: all }: Omit<ListReading, "problem">): number =>
    all.length - (read?.waves.flat().length ?? 0) - (read?.blocked.length ?? 0);
  const minor = [
    ...(wasSound ? [] : warned),
    ...(fileless.length > 0 ? [`These tasks name no file, so they may collide with others: ${named(fileless)}.`] : []),
    ...(lost.length > 0 ? [`These tasks are gone from the list: ${named(lost.map(({ id }) => id))}.`] : []),
    ...(before?.plan && ticked(before) !== ticked({ plan, tasks })
      ? ["The boxes that are ticked are not the same as before."]
      : []),
  ];
  return { fatal: [...fatal, ...(wasSound ? warned : [])], minor };
}
