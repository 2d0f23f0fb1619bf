import * as v from "valibot";
import { duration, fraction, key, listOf, oneOf, required, section, text, url, wholeNumber } from "./parts.ts";

// The sections that work without a team. Their defaults belong to the libraries that use them.

const severity = oneOf("error", "warning", "note", "off");
export const program = oneOf("claude", "codex", "copilot", "gemini");
const globs = listOf(text("a glob"), "a list of globs");
const changes = wholeNumber(1);

export const SECTION_KEYS = {
  specs: {
    roots: key(listOf(text("a folder"), "a list of folders"), "The folders that hold specs. Default: the usual ones."),
    protect: key(globs, "Specs that are never removed."),
    keepOrder: key(listOf(text("a folder's name"), "a list of folder names"), "Whose copy is kept, best first."),
    archive: key(text("a folder"), "Where squad tidy moves reports. Default: docs/archive."),
    conventions: key(
      listOf(
        section({
          name: required(text("a name"), "What the evidence calls this layout."),
          work: key(globs, "Files that plan a piece of work."),
          bundles: key(globs, "Folders whose files are one piece of work."),
          standing: key(globs, "Files that always stay."),
          reports: key(globs, "One-off write-ups."),
          archive: key(text("a folder"), "Where its finished work and its reports go."),
        }),
        "a list of layouts",
      ),
      "Layouts of the project's own.",
    ),
    threshold: key(fraction, "How similar two specs must be to count as duplicates."),
    volatility: key(
      section({
        window: key(duration, "How far back changes count."),
        highChanges: key(changes, "This many changes are high volatility."),
        highMixedChanges: key(changes, "So are this many, with highOpenTasks open tasks."),
        highOpenTasks: key(wholeNumber(0), "See highMixedChanges."),
        mediumChanges: key(changes, "This many, with an open task, are medium."),
        lowChanges: key(changes, "This many, or an open task, are low."),
      }),
      "When a spec counts as volatile.",
    ),
    rules: key(
      section({
        "broken-link": key(severity, "A link that leads nowhere."),
        "broken-anchor": key(severity, "A link to a heading that is not there."),
        duplicate: key(severity, "A copy of another spec."),
        "number-clash": key(severity, "Two specs with one number."),
        "status-mismatch": key(severity, "A status that the spec's boxes contradict."),
        finished: key(severity, "A spec that is done and not archived."),
        "missing-file": key(severity, "A declared file that is gone."),
        drift: key(severity, "Declared files that changed while the spec did not."),
      }),
      "The severity of each rule of `squad spec check`.",
    ),
  },
  team: {
    heartbeatTimeout: key(duration, 'How long a busy agent may be silent before it is dead. Default "10m".'),
    program: key(program, "The agent program that does the tasks of `squad team run`, as --with does."),
    install: key(text("a shell command"), "Installs dependencies in a new worktree, and when `installInputs` change."),
    installInputs: key(
      listOf(text("a glob"), "a list of globs"),
      "The files that `install` depends on. Default: the usual manifests and lockfiles.",
    ),
    setup: key(text("a shell command"), "Prepares a worktree of `squad team run` for each task and each verify."),
    worktrees: key(text("a folder"), "Where a run's worktrees are made. Default: under your state folder."),
    batch: key(wholeNumber(1), "The most tasks that are verified together. Default: all that are waiting."),
    ahead: key(wholeNumber(0), "How many unverified tasks another may start on. Default: 3, but 0 with --exec."),
    review: key(text("a program, an agent or me"), "Who reviews each task before it is queued, as --review does."),
    verify: key(text("a shell command"), "Must pass before a task's work is merged."),
  },
  registry: {
    url: key(url("postgres", "postgresql", "mysql"), "A server for the team's records, in place of SQLite."),
    project: key(text("a name"), "Keeps projects apart on that server. Default: the team's name."),
  },
};

export const sectionsSchema = v.object({
  specs: key(section(SECTION_KEYS.specs), "For `squad spec`."),
  team: key(section(SECTION_KEYS.team), "For `squad team`, `task` and `agent`."),
  registry: key(section(SECTION_KEYS.registry), "Where tasks and agents are recorded."),
});

/** Only what the user set. */
export type Sections = Required<v.InferOutput<typeof sectionsSchema>>;
