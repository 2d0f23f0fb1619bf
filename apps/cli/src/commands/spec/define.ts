import { type Command, InvalidArgumentError, Option } from "commander";
import { action } from "../../action.ts";
import { examples, repeatable, wholeNumber, withApply } from "../../options.ts";

const PATHS = "specs or folders of specs (default: the project's)";
const PROTECT = "never remove what matches: a name, or with a / a path; repeatable";
const REASONS = "pattern, linked, readme, template, archived, record, unfinished, referenced or bundle";

export function define(program: Command): void {
  const spec = program
    .command("spec")
    .description("sum up your specs; find, check and clear away copied and stale ones")
    .argument("[path...]", PATHS)
    .addHelpText("after", examples("squad spec", "squad spec duplicates --fix", "squad spec cleanup --older-than 90d"))
    .action(action(() => import("./summary.ts").then((module) => module.summary)));
  const define = (name: string, description: string, ...usage: string[]): Command =>
    spec
      .command(name)
      .description(description)
      .argument("[path...]", PATHS)
      .option("--path <path>", "the same as a path argument; repeatable", repeatable)
      .addHelpText("after", examples(...usage.map((line) => `squad spec ${name} ${line}`.trim())));

  define("scan", "bring the registry up to date with the files", "", "docs/plans --keep-missing")
    .addOption(new Option("--purge-missing", "forget specs that are gone (the default)").conflicts("keepMissing"))
    .option("--keep-missing", "keep the history of specs that are gone")
    .action(action(() => import("./scan.ts").then((module) => module.scan)));

  define("list", "list specs with their title, age and tasks", "specs/active")
    .option("--prefix <text>", "only paths that start with this")
    .option("--include-missing", "also specs that are gone and not yet purged")
    .option("--limit <n>", "at most this many", wholeNumber)
    .action(action(() => import("./list.ts").then((module) => module.list)));

  spec
    .command("show")
    .description("show one spec: its tasks, the files it declares and what refers to it")
    .argument("<spec>", "its path")
    .addHelpText("after", examples("squad spec show specs/active/login.md"))
    .action(action(() => import("./show.ts").then((module) => module.show)));

  define("stale", "group specs by age", "--limit 20")
    .option("--limit <n>", "at most this many in each group (default: 5, and all with --json)", wholeNumber)
    .action(action(() => import("./stale.ts").then((module) => module.stale)));

  define("volatility", "show which specs keep changing under open tasks", "--since 2w --fail-on-high")
    .option("--since <duration>", "how far back changes count (default: 30d)")
    .option("--min-changes <n>", "only specs with at least this many changes", wholeNumber)
    .option("--limit <n>", "at most this many (default: 20, and all with --json)", wholeNumber)
    .option("--fail-on-high", "exit 1 if any spec is high")
    .option("--fail-on-medium", "exit 1 if any spec is medium or high")
    .action(action(() => import("./volatility.ts").then((module) => module.volatility)));

  withApply(
    define(
      "duplicates",
      "find identical and near copies, and remove the spare ones",
      "",
      "--fix --prefer docs/specs --prefer docs/plans",
    )
      .option("--threshold <number>", "how alike a near copy is, above 0 and up to 1 (default: 0.85)", fraction)
      .option("--fix", "plan to remove each copy that has a better placed twin")
      .option("--prefer <glob>", "with --fix: keep what matches, best first; repeatable", repeatable)
      .option("--protect <glob>", `with --fix: ${PROTECT}`, repeatable),
  ).action(action(() => import("./duplicates.ts").then((module) => module.duplicates)));

  withApply(
    define(
      "cleanup",
      "remove old specs that nothing needs",
      "--older-than 90d",
      '--older-than 2w --protect "*-notes.md" --apply',
    )
      .requiredOption("--older-than <duration>", "such as 90d, 2w or 12h")
      .option("--protect <glob>", PROTECT, repeatable)
      .option("--include-linked", "also remove specs that tasks name")
      .option("--unprotect <reason>", `lift one protection: ${REASONS}; repeatable`, repeatable),
  ).action(action(() => import("./cleanup.ts").then((module) => module.cleanup)));

  withApply(
    define(
      "archive",
      "move specs into archive/, and mend the links to and from them",
      "specs/001-login",
      "--finished --apply",
    ).option("--finished", "only those that are done by their own status or boxes"),
  ).action(action(() => import("./archive.ts").then((module) => module.archive)));

  withApply(
    define(
      "check",
      "find broken links, clashing numbers, drift and more; exit 1 on an error",
      "",
      "--fix",
      "--since origin/main --format github",
    )
      .addOption(
        new Option("--format <format>", "how to print the findings").choices(["text", "json", "github", "sarif"]),
      )
      .option("--since <ref>", "only findings that involve a file changed since this git ref")
      .option("--all", "list every finding, not only the first few of each rule")
      .option("--fix", "plan to mend each broken link that has one sure target"),
  ).action(action(() => import("./check.ts").then((module) => module.check)));
}

function fraction(value: string): number {
  if (!/^\d*\.?\d+$/.test(value)) throw new InvalidArgumentError("Give a number above 0 and up to 1, such as 0.85.");
  return Number(value);
}
