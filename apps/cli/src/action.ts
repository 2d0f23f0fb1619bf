import { resolve } from "node:path";
import { openProject, type Project } from "@squad/project";
import type { Command } from "commander";
import { type Outcome, print, printWarning } from "./output/print.ts";
import { ProgressBar } from "./output/progress-bar.ts";
import { standardError } from "./output/streams.ts";

export type { Outcome };

/** What a handler is called with. */
export interface Invocation<Options> {
  /** Positional arguments, with a variadic one spread. */
  args: string[];
  options: Options;
  json: boolean;
  /** Where the user stands, after `-C`. */
  cwd: string;
  /** Opened on first use, and closed when the command ends. */
  project(): Promise<Project>;
  warn(message: string): void;
  /** Takes the progress bar off the screen, before a prompt. */
  clearProgress(): void;
  /** The command line as typed, for a closing line that repeats it with another flag. */
  typed: string[];
}

/** A handler that streams its own output returns nothing. */
export type Handler<Options> = (invocation: Invocation<Options>) => Promise<Outcome | undefined>;

/** Makes a command's action from a handler whose code is loaded only when the command is chosen. */
export function action<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function (this: Command): Promise<void> {
    const { C: folder = ".", json = false } = this.optsWithGlobals<{ C?: string; json?: boolean }>();
    const cwd = resolve(folder);
    const progress = new ProgressBar(standardError);
    const warn = (message: string): void => {
      progress.clear();
      printWarning(message);
    };
    let opened: Promise<Project> | undefined;
    const project = (): Promise<Project> => {
      opened ??= openProject(cwd, { onWarning: warn, onProgress: (step) => progress.show(step) });
      return opened;
    };
    try {
      const handler = await load();
      const options = this.opts() as Options;
      const outcome = await handler({
        args: this.args,
        options,
        json,
        cwd,
        project,
        warn,
        clearProgress: () => progress.clear(),
        typed: process.argv.slice(2),
      });
      progress.clear();
      if (outcome) await print(outcome, json);
    } finally {
      progress.clear();
      await (await opened?.catch(() => undefined))?.close();
    }
  };
}
