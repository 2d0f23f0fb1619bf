import { isWithin } from "@squad/paths";
import * as v from "valibot";
import { StateFile } from "../records/state-file.ts";

const Lockout = v.object({ path: v.string(), author: v.string(), reviewer: v.string(), reason: v.string() });
const Authorship = v.object({ path: v.string(), author: v.string() });

/** `author` may not write `path` until another agent has revised it or the user lifts the lockout. */
export interface Lockout {
  path: string;
  author: string;
  reviewer: string;
  reason: string;
}

interface Rejection {
  /** Files or folders. */
  paths: string[];
  reviewer: string;
  reason: string;
  /** Stands in for files that no agent's file tool has written. */
  author?: string | undefined;
}

/** Read from disk on every use, so that lockouts hold across restarts and between processes. */
export class Lockouts {
  private readonly lockouts: StateFile<Lockout>;
  private readonly authors: StateFile<v.InferOutput<typeof Authorship>>;

  constructor(stateFolder: string) {
    this.lockouts = new StateFile(stateFolder, {
      name: "lockouts.json",
      key: "lockouts",
      row: Lockout,
      loss: "lifts every lockout",
    });
    this.authors = new StateFile(stateFolder, {
      name: "authors.json",
      key: "files",
      row: Authorship,
      loss: "forgets which agent last wrote each file",
    });
  }

  list(): Lockout[] {
    return this.lockouts.read();
  }

  async reject({ paths, reviewer, reason, author }: Rejection): Promise<Lockout[]> {
    const authors = this.authors.read();
    const added = paths.flatMap((path) => {
      const written = authors.filter((file) => isWithin(path, file.path));
      const files = written.length === 0 && author ? [{ path, author }] : written;
      return files.map((file) => ({ ...file, reviewer, reason }));
    });
    const replaced = (old: Lockout): boolean =>
      added.some(({ path, author }) => path === old.path && author === old.author);
    await this.lockouts.update((all) => [...all.filter((old) => !replaced(old)), ...added]);
    return added;
  }

  /** `author` has changed these files, which frees whoever else was locked out of them. */
  async noteRevision(author: string, paths: string[]): Promise<void> {
    await this.authors.update((all) => [
      ...all.filter(({ path }) => !paths.includes(path)),
      ...paths.map((path) => ({ path, author })),
    ]);
    await this.lift((lockout) => lockout.author !== author && paths.some((path) => isWithin(lockout.path, path)));
  }

  /** Gives the lockouts that it lifted. */
  async lift(chosen: (lockout: Lockout) => boolean): Promise<Lockout[]> {
    const lifted = this.list().filter(chosen);
    if (lifted.length > 0) await this.lockouts.update((all) => all.filter((lockout) => !chosen(lockout)));
    return lifted;
  }
}
