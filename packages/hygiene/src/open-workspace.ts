import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { memoize } from "@squad/formats/internal";
import { findRepository, makeIgnoredFolder, sharedFolder } from "@squad/git";
import type { SpecStore } from "@squad/registry";
import { openLocalSpecStore } from "@squad/registry/internal";
import * as v from "valibot";
import { HygieneError } from "./hygiene-error.ts";
import { checkRuleNames, resolveSettings, type SpecSettings, TextList, validate } from "./settings.ts";
import type { SpecProgress, Workspace } from "./workspace.ts";

export interface OpenSpecsOptions extends SpecSettings {
  /** The project's folder. */
  root: string;
  /** Look only at these specs and folders: absolute, or from the root. */
  paths?: string[] | undefined;
  /** Default: SQLite, in `.squad/.state/specs.db`. A store that you give is yours to close. */
  store?: SpecStore | undefined;
  /** Where the trash and redirects are kept. Default: where `squad undo` looks. */
  sharedFolder?: (() => Promise<string>) | undefined;
  /** @internal Answers from the first scan, which is quicker for several questions in a row. Later edits are not seen. */
  scanOnce?: boolean | undefined;
  /** Something was skipped or rebuilt, and the work went on. Each message comes once. */
  onWarning?: ((message: string) => void) | undefined;
  onProgress?: ((progress: SpecProgress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export async function openWorkspace(options: OpenSpecsOptions): Promise<Workspace> {
  const given = validate(v.object({ root: v.string(), paths: TextList }), options);
  const settings = resolveSettings(options);
  await checkRuleNames(settings);
  if (!statSync(given.root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new HygieneError("bad-path", `${given.root} is not a folder. Give your project's folder as the root.`);
  }
  const root = realpathSync.native(given.root);
  const state = join(root, ".squad", ".state");
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (warnings.has(message)) return;
    warnings.add(message);
    options.onWarning?.(message);
  };
  const repositoryAt = memoize(findRepository);
  const ignoredState = (): string => {
    makeIgnoredFolder(state);
    return state;
  };
  const usualSharedFolder = async (): Promise<string> => {
    const repository = await repositoryAt(root);
    const shared = repository ? sharedFolder(repository) : state;
    const folder = join(shared, "trash");
    const interrupted =
      existsSync(folder) && (await import("@squad/undo/internal")).describeInterrupted({ root, folder });
    if (interrupted) warn(interrupted);
    return shared;
  };
  return {
    root,
    paths: given.paths,
    settings,
    store: options.store ?? (await openLocalSpecStore({ file: join(ignoredState(), "specs.db"), onWarning: warn })),
    repository: () => repositoryAt(root),
    sharedFolder: options.sharedFolder ?? usualSharedFolder,
    warn,
    warnings,
    onProgress: options.onProgress,
    signal: options.signal,
  };
}
