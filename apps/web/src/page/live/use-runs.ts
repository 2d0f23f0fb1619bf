import { messageOf } from "@squad/errors";
import { type RunState, reduceRun } from "@squad/run";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ListedRun, RunNews } from "../../protocol.ts";
import { get } from "./api.ts";

const PAUSE_MS = { shown: 100, hidden: 2000, failed: 1000 };
const LONGEST_ANSWER_MS = 15_000;

export interface Runs {
  /** Newest first. Null until the first answer. */
  list: ListedRun[] | null;
  /** The newest run, those under way, and those that the person has looked at. */
  states: Map<string, RunState>;
  /** Why the page is not live. */
  problem: string | null;
}

/** Follows the runs. Each request names the cursors that the page has, so a dropped connection loses nothing. */
export function useRuns(chosen: string | undefined): Runs {
  const [runs, setRuns] = useState<Runs>({ list: null, states: new Map(), problem: null });
  const latest = useRef(runs);
  useEffect(() => {
    const left = new AbortController();
    const update = (next: Runs): void => {
      latest.current = next;
      setRuns(next);
    };
    async function follow(): Promise<void> {
      let listId = "";
      while (!left.signal.aborted) {
        const known = latest.current;
        const cursors = JSON.stringify([...known.states.values()].map(({ name, cursor }) => [name, cursor]));
        // A browser has few connections to a server, so only a tab that is in sight holds one open.
        const query = { cursors, run: chosen, list: document.hidden ? "" : listId };
        let pause = document.hidden ? PAUSE_MS.hidden : PAUSE_MS.shown;
        try {
          const signal = AbortSignal.any([left.signal, AbortSignal.timeout(LONGEST_ANSWER_MS)]);
          const news = await get<RunNews>("runs", query, signal);
          if (left.signal.aborted) return;
          if (news.listId !== listId || news.states.length + news.events.length > 0) update(withNews(known, news));
          listId = news.listId;
        } catch (error) {
          if (left.signal.aborted) return;
          update({ ...known, problem: messageOf(error) });
          [listId, pause] = ["", PAUSE_MS.failed];
        }
        await new Promise((resolve) => {
          document.onvisibilitychange = resolve;
          setTimeout(resolve, pause);
        });
      }
    }
    void follow();
    return (): void => left.abort();
  }, [chosen]);
  return runs;
}

function withNews(known: Runs, { runs, states: added, events }: RunNews): Runs {
  const listed = new Set(runs.map(({ name }) => name));
  const states = new Map([...known.states].filter(([name]) => listed.has(name)));
  for (const state of added) states.set(state.name, state);
  for (const { run, events: own } of events) {
    const before = states.get(run);
    if (before) states.set(run, reduceRun(before, own));
  }
  return { list: runs, states, problem: null };
}
