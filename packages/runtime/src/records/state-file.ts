import { statSync } from "node:fs";
import { join } from "node:path";
import { RuntimeError } from "@squad/decisions";
import { readText, withLock } from "@squad/decisions/internal";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";

const VERSION = 1;

interface StateFormat<Row> {
  name: string;
  /** The key that holds the rows. */
  key: string;
  row: v.GenericSchema<unknown, Row>;
  /** What deleting the file costs. */
  loss: string;
}

/** A versioned JSON list in `.state/`. One that is damaged or newer is reported and never overwritten. */
export class StateFile<Row> {
  private readonly path: string;
  private seen: { stamp: string; rows: Row[] } | undefined;

  constructor(
    private readonly folder: string,
    private readonly format: StateFormat<Row>,
  ) {
    this.path = join(folder, format.name);
  }

  read(): Row[] {
    this.seen = { stamp: this.stamp(), rows: this.parse() };
    return this.seen.rows;
  }

  /** With `reuse`, a file that has not changed since it was last read or written here is not read again. */
  update(change: (rows: Row[]) => Row[], { reuse = false } = {}): Promise<void> {
    return withLock(this.folder, this.format.name, () => {
      const rows = change(reuse && this.seen?.stamp === this.stamp() ? this.seen.rows : this.read());
      const text = JSON.stringify({ version: VERSION, [this.format.key]: rows }, null, 2);
      writeFileAtomic.sync(this.path, `${text}\n`, { fsync: false });
      this.seen = { stamp: this.stamp(), rows };
    });
  }

  private stamp(): string {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "none";
  }

  private parse(): Row[] {
    const text = readText(this.path);
    if (text === undefined) return [];
    const { key, row, loss } = this.format;
    const stored = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject({ version: v.number() })), text);
    if (stored.success && stored.output.version > VERSION) {
      throw new RuntimeError("newer-format", `${this.path} was written by a newer Squad. Upgrade Squad to use it.`);
    }
    const rows = v.safeParse(v.array(row), stored.success ? stored.output[key] : undefined);
    if (rows.success) return rows.output;
    throw new RuntimeError("damaged-file", `${this.path} is damaged. Mend it, or delete it, which ${loss}.`);
  }
}
