import * as v from "valibot";
import { StateFile } from "./state-file.ts";

const Row = v.object({ agent: v.nullable(v.string()), id: v.string(), pid: v.number() });
type Row = v.InferOutput<typeof Row>;

/** The id of each agent's latest conversation, in whichever process. The coordinator's agent is null. */
export class SavedSessions {
  private readonly file: StateFile<Row>;
  private readonly earlier: Row[];
  private readonly own = new Set<string | null>();

  constructor(stateFolder: string) {
    const loss = "leaves nothing to resume";
    this.file = new StateFile(stateFolder, { name: "sessions.json", key: "sessions", row: Row, loss });
    this.earlier = this.file.read();
  }

  get isEmpty(): boolean {
    return this.earlier.length === 0;
  }

  earlierId(agent: string | null): string | undefined {
    return this.earlier.find((row) => row.agent === agent)?.id;
  }

  /** Whether the process that last opened this agent's conversation is another one, and still there. */
  hasLiveOwner(agent: string | null): boolean {
    const owner = this.own.has(agent) ? undefined : this.file.read().find((row) => row.agent === agent)?.pid;
    try {
      return owner !== undefined && process.kill(owner, 0);
    } catch {
      return false;
    }
  }

  /** Leaves nothing to resume. */
  clear(): Promise<void> {
    return this.file.update(() => []);
  }

  /** A spawn must cost no read, so the file is read again only if another process has changed it. */
  save(agent: string | null, id: string): Promise<void> {
    this.own.add(agent);
    const saved = { agent, id, pid: process.pid };
    return this.file.update((rows) => [...rows.filter((row) => row.agent !== agent), saved], { reuse: true });
  }
}
